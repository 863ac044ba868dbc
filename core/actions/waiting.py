"""Previews for work that runs in the background, and so can wait for its verdicts."""

from collections.abc import Collection
from dataclasses import replace
from functools import reduce

from ..analysis.results import Results
from ..judge.job import Job
from ..judge.model import Judge
from ..judge.runner import runner
from ..rubric.edits import remove_criterion
from ..tasks import Progress
from .preview import Preview


def judging_only(judge: Judge, names: Collection[str]) -> Judge:
    """The same judge with fewer criteria. Its prompts stay the same, so it shares their verdicts."""
    others = [name for name in judge.rubric.criteria if name not in names]
    return replace(judge, rubric=reduce(remove_criterion, others, judge.rubric))


def finish(job: Job, progress: Progress) -> None:
    """Wait for a job, and raise if it stopped."""
    progress.follow(job).wait()
    if job.stopped:
        raise job.stopped


def judged(preview: Preview, progress: Progress) -> Results:
    """A new preview's results, once everything that it lacks has been judged."""
    finish(runner().submit(preview.provider, preview.requests, urgent=True), progress)
    return preview.results

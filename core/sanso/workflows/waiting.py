"""Previews for work that runs in the background, and so can wait for its verdicts."""

from collections.abc import Collection
from dataclasses import replace
from functools import reduce

from sanso.base.progress import Progress
from sanso.domain.judge import Judge
from sanso.domain.results import Results
from sanso.domain.rubric.edits import remove_criterion
from sanso.llm.job import Job
from sanso.llm.runner import runner
from sanso.workflows.preview import Preview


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

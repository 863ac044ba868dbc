"""Judging a draft on chosen works. Results go to the cache and the screen only."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace
from functools import cached_property

from sanso.base.progress import Progress
from sanso.domain.judge import Judge
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.verdicts import to_frame
from sanso.domain.works import Work
from sanso.judging.plan import Only, Plan, skip_reason
from sanso.judging.prompt import question_for, subject_for
from sanso.llm.batch import Batch, Estimate, estimate
from sanso.llm.providers import Provider
from sanso.llm.request import Failure, Reply, Request
from sanso.llm.runner import CONCURRENCY
from sanso.llm.running import RunningBatch
from sanso.workflows.jobs import JOBS

__all__ = ["Preview", "RunningBatch"]

_SECONDS_TO_SEND = 0.0006
LARGE_CALLS = 300
LARGE_TOKENS = 1_000_000


class Preview:
    """What is known at this moment about one judge on some works."""

    def __init__(
        self,
        judge: Judge,
        works: Sequence[Work],
        provider: Provider,
        repeats: int = 1,
        only: Only | None = None,
    ) -> None:
        self.provider = provider
        self.plan = Plan(judge, works, provider.identity, repeats, only)
        self.requests = self.plan.requests

    @property
    def batch(self) -> Batch:
        return Batch(self.provider, self.requests)

    @cached_property
    def outcomes(self) -> dict[str, Reply | Failure]:
        return self.batch.known()

    @cached_property
    def results(self) -> Results:
        return self._results_of(self.plan)

    @cached_property
    def estimate(self) -> Estimate:
        """What it would take to fill in the rest."""
        return estimate(self.requests, self.outcomes)

    @property
    def is_settled(self) -> bool:
        """Every reply was in when it was read, so reading it again could show nothing new."""
        return "outcomes" in self.__dict__ and not self.estimate.calls

    def is_of(self, judge: Judge, works: Sequence[Work], provider: Provider, repeats: int) -> bool:
        plan = self.plan
        same_rubric = plan.judge.rubric.digest == judge.rubric.digest  # equality ignores the criteria's order
        return same_rubric and (plan.judge, plan.works, self.provider, plan.repeats) == (
            judge,
            works,
            provider,
            repeats,
        )

    @property
    def is_large(self) -> bool:
        return self.estimate.calls > LARGE_CALLS or self.estimate.input_tokens > LARGE_TOKENS

    def start(self, owner: Hashable) -> RunningBatch:
        """Judge what is missing, in place of the owner's last preview."""
        stop(owner)
        self._forget()
        running = self.batch.start(urgent=True)
        JOBS.start("", lambda _progress: running.wait(), slot=("preview", owner)).progress.follow(running)
        return running

    def run(self, progress: Progress) -> RunningBatch:
        """Pay for what is missing, and wait for it."""
        try:
            return self.batch.run(progress)
        finally:
            self._forget()

    def judged(self, progress: Progress) -> Results:
        self.run(progress)
        return self.results

    def _forget(self) -> None:
        for stale in "outcomes", "results", "estimate":
            self.__dict__.pop(stale, None)

    def _results_of(self, plan: Plan) -> Results:
        return Results(plan.judge.rubric, plan.works, to_frame(plan.verdicts(self.outcomes)))


def latest(owner: Hashable) -> RunningBatch | None:
    """The owner's last preview, so that a reloaded page finds it again."""
    job = JOBS.find(("preview", owner))
    return job.progress.batch if job and isinstance(job.progress.batch, RunningBatch) else None


def stop(owner: Hashable) -> None:
    JOBS.stop(("preview", owner))


def let_leave(calls: RunningBatch) -> None:
    """Wait while the first calls are sent. Drawing a page meanwhile would make them leave twice as late."""
    calls.wait(min(calls.total - calls.cached, CONCURRENCY) * _SECONDS_TO_SEND)


def request_for(judge: Judge, work: Work, name: str) -> tuple[Request, str]:
    """What a criterion's judge gets, and why it is not asked about this work, if it is not."""
    request = Request(subject_for(judge, work, name), question_for(judge, name))
    return request, skip_reason(judge.rubric, work, name)


def judging_only(judge: Judge, names: Collection[str]) -> Judge:
    """The same judge with fewer criteria. Its prompts stay the same, so it shares their verdicts."""
    data = judge.rubric.to_data()
    for name in judge.rubric.criteria.keys() - set(names):
        del data[judge.rubric.layers[name]]["criteria"][name]
    return replace(judge, rubric=Rubric.from_data(data))

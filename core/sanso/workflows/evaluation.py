"""Judging a whole run, and saving that as an evaluation."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge
from sanso.domain.usage import Usage
from sanso.domain.verdicts import Verdict
from sanso.judging.plan import Plan
from sanso.llm.batch import Batch, Estimate
from sanso.llm.budget import current_budget
from sanso.llm.prices import price_of
from sanso.llm.request import Reply
from sanso.llm.runner import runner
from sanso.llm.running import RunningBatch
from sanso.store import Store
from sanso.store.evaluations import write_evaluation
from sanso.workflows.input_checks import require_judgeable
from sanso.workflows.models import Provider, provider_for
from sanso.workflows.works import Source


@dataclass(frozen=True)
class Evaluated:
    run_id: str
    works: int
    unusable: int
    """Traces that were left out because they failed, are unfinished or have an unknown shape."""
    calls: int
    cached: int
    errors: int
    seconds: float
    usage: Usage
    cost: float | None
    """What this job paid, in US dollars. None if that is unknown."""
    cause: str = ""
    """The most frequent error."""


def estimate_evaluation(
    store: Store, source: Source, judge: Judge, repeats: int = 1, retrying: Evaluation | None = None
) -> tuple[Provider, Estimate]:
    """Who would answer, and what that would take. The verdicts of a `retrying` evaluation cost nothing."""
    source.require_works()
    provider = provider_for(judge, store)
    plan = Plan(judge, source.works, provider.identity, repeats)
    require_judgeable(plan, provider)
    if retrying:
        recover_replies(retrying, plan)
    return provider, Batch(provider, plan.requests).estimate()


def evaluate(
    store: Store,
    source: Source,
    judge: Judge,
    *,
    repeats: int = 1,
    name: str | None = None,
    progress: Progress | None = None,
) -> Evaluated:
    """Works are written while later ones are still being judged. Cached verdicts cost nothing."""
    source.require_works()
    if not judge.rubric.layers:
        raise SansoError(_("The rubric has no criteria. Add one first."))
    require_repeats(repeats)
    progress, started = progress or Progress(), time.monotonic()
    provider = provider_for(judge, store)
    judge = replace(judge, identity=provider.identity)
    plan = Plan(judge, source.works, provider.identity, repeats)
    require_judgeable(plan, provider)
    batch = Batch(provider, plan.requests)
    if batch.estimate().calls:  # before there is a run to leave unfinished
        current_budget().require_enforceable(price_of(provider), provider.model)
    progress.to_save = len(plan.works)
    errors = 0
    running: RunningBatch | None = None

    def verdicts() -> Iterator[list[Verdict]]:
        nonlocal errors, running
        # Started only once the run exists, so nothing is paid for if MLflow refuses to write.
        running = progress.follow(batch.start())
        for work in plan.works:
            progress.raise_if_cancelled()
            said = plan.verdicts_of(work, running.wait_for([call.key for call in plan.calls[work.key]]))
            errors += sum(verdict.status == "error" for verdict in said)
            yield said
            progress.saved += 1

    try:
        run = write_evaluation(
            store,
            source.contents,
            judge,
            plan.works,
            verdicts(),
            repeats=repeats,
            name=name,
            notes={"requests": plan.digest()},
        )
    finally:
        if progress.batch:
            progress.batch.cancel()  # stops the spending if the run failed half-way
    seconds = time.monotonic() - started
    assert running is not None
    left_out = len(source.contents.unusable)
    return Evaluated(
        run.id,
        len(plan.works),
        left_out,
        running.calls,
        running.cached,
        errors,
        round(seconds, 2),
        running.usage,
        running.cost,
        running.cause,
    )


def require_repeats(repeats: int) -> None:
    if repeats < 1:
        raise SansoError(_("Repeats must be at least 1."))


def recover_replies(evaluation: Evaluation, plan: Plan) -> None:
    """Put an evaluation's verdicts back in the cache, so a retry on any computer pays only for errors."""
    notes = evaluation.run.notes
    if notes.get("requests") != plan.digest(notes["judge"].get("cache_name", "")):
        return
    cache, cells = runner().cache, evaluation.results.cells(plan.calls)
    known = cache.get(plan.requests)
    for call in (call for calls in plan.calls.values() for call in calls if call.key not in known):
        for verdict in cells[call.work, call.criterion]:
            # A verdict that something else overrode in MLflow has no usage, and is not this judge's.
            if verdict.repeat == call.request.repeat and verdict.status == "ok" and verdict.usage != Usage():
                answer = {
                    "evidence": verdict.evidence,
                    "rationale": verdict.rationale,
                    "score": verdict.value,
                }
                cache.put(call.key, Reply(json.dumps(answer, ensure_ascii=False), verdict.usage))

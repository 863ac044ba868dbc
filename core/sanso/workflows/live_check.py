"""A few real judge calls to a model, and which of Sanso's expectations it met."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sanso.base.progress import Progress
from sanso.domain.judge import Judge
from sanso.domain.rubric import Rubric
from sanso.domain.usage import Usage
from sanso.domain.works import Work
from sanso.judging.plan import Plan
from sanso.llm.batch import Batch
from sanso.llm.providers import Provider
from sanso.llm.request import Reply, is_bare_json

_CRITERIA = {
    "clarity": "Can a reader follow what happens?",
    "variety": "Does the text avoid repeating itself?",
    "tone": "Does the tone suit a log?",
}
_ENTRY = "The ferry left at dawn, and Mara counted the passengers twice before she wrote the number down. "
_ENTRIES = 65
"""About 1,300 tokens: enough for a provider's cache, and too few for any window to cut."""


@dataclass(frozen=True)
class LiveCheck:
    model: str
    """Who answered."""
    asked: int
    verdicts: int
    """How many of those asked for could be read."""
    cause: str
    """Of the most frequent error."""
    schema: bool
    """Whether the server took the reply's schema, and every verdict was bare JSON."""
    usage: Usage | None
    """None if the server counts no tokens."""
    cache_hits: int
    """Calls whose start the provider read from its cache. The first cannot be one."""
    calls: int
    cost: float | None
    seconds: float


def check_live(provider: Provider, parameters: Mapping[str, Any], progress: Progress) -> LiveCheck:
    judge = Judge(Rubric.from_data({"quality": {"criteria": _CRITERIA}}), provider.model, (), parameters)
    # A new text each time, so that neither Sanso's cache nor the provider's has seen it.
    work = Work("check", f"Log {uuid.uuid4().hex[:8]}. {_ENTRY * _ENTRIES}")
    batch = Batch(provider, Plan(judge, [work], provider.identity).requests)
    running = batch.run(progress, concurrency=1)  # so that later calls can read the provider's cache
    replies = [outcome for outcome in running.outcomes.values() if isinstance(outcome, Reply)]
    return LiveCheck(
        model=str(provider.identity),
        asked=running.total,
        verdicts=len(replies),
        cause=running.cause,
        schema=bool(replies) and provider.takes_schema and all(is_bare_json(r.text) for r in replies),
        usage=running.usage if running.usage.input else None,
        cache_hits=sum(reply.usage.cached > 0 for reply in replies),
        calls=running.calls,
        cost=running.cost,
        seconds=round(running.seconds, 1),
    )

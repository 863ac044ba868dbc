"""Choosing among an experiment's traces: by date, tag, feedback or prompt version, and as a seeded sample."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import Feedback


class Listed(NamedTuple):
    """What is known of a trace without reading its spans."""

    id: str
    time: datetime
    finished: bool
    tags: Mapping[str, str]
    prompts: list[str]
    request: str
    """MLflow's preview. For a chat, that is the user's last message."""
    feedback: Sequence[Feedback] = ()


class Period(NamedTuple):
    start: datetime | None = None
    end: datetime | None = None
    """The first moment that is left out."""


@dataclass(frozen=True)
class Selection:
    period: Period = field(default_factory=Period)
    tags: Mapping[str, str] = field(default_factory=dict)
    prompt: str | None = None
    """`NAME@VERSION`, or `NAME` for every version."""
    sample: int | None = None
    seed: int = 0
    feedback: Sequence[str] = ()
    """Each `NAME=VALUE`, or `NAME` for any value."""

    def __post_init__(self) -> None:
        if self.sample is not None and self.sample < 1:
            raise SansoError(_("A sample needs at least one trace."))

    def matching(self, traces: Iterable[Listed]) -> list[Listed]:
        """Of the period's traces, those with all the tags and feedback, and the prompt."""
        return [
            trace
            for trace in traces
            if all(trace.tags.get(name) == value for name, value in self.tags.items())
            and all(any(_is(said, wanted) for said in trace.feedback) for wanted in self.feedback)
            and (not self.prompt or any(self.prompt in (p, p.rpartition("@")[0]) for p in trace.prompts))
        ]

    def drawn(self, traces: Sequence[Listed]) -> list[Listed]:
        """A uniform sample. Each trace's lot is drawn from the seed and its request.

        So one seed picks the same requests from two prompt versions, and their samples pair.
        """
        seen: Counter[str] = Counter()
        lots = {}
        for trace in sorted(traces, key=lambda trace: (trace.time, trace.id)):
            seen[trace.request] += 1  # or every "thanks" would be drawn together
            lots[trace.id] = hashlib.sha256(
                ascii((self.seed, seen[trace.request], trace.request)).encode()
            ).digest()
        chosen = set(sorted(lots, key=lots.__getitem__)[: self.sample])
        return [trace for trace in traces if trace.id in chosen]

    def to_data(self) -> dict[str, Any]:
        start, end = (moment.isoformat() if moment else None for moment in self.period)
        rest = {"tags": dict(self.tags), "prompt": self.prompt, "sample": self.sample, "seed": self.seed}
        return {"start": start, "end": end, "feedback": list(self.feedback)} | rest


def period_of(since: str | date | None, until: str | date | None, zone: tzinfo = UTC) -> Period:
    """A bare date means that whole day. `zone` is for values that name none."""
    start, end = _moment(since, zone, days=0), _moment(until, zone, days=1)
    if start and end and start >= end:
        raise SansoError(_("The period ends before it begins."))
    return Period(start, end)


def read_tags(items: Iterable[str]) -> dict[str, str]:
    tags: dict[str, str] = {}
    for item in items:
        name, equals, value = item.partition("=")
        if not (name and equals):
            raise SansoError(_("Write a tag as NAME=VALUE, not {text}.", text=item))
        if tags.setdefault(name, value) != value:
            raise SansoError(_("A trace has only one value for the tag {name}. Pick one.", name=name))
    return tags


def common_tags(traces: Iterable[Listed], limit: int = 300) -> list[str]:
    """The users' own tags as `NAME=VALUE`, commonest first."""
    pairs = (pair for trace in traces for pair in trace.tags.items())
    counts = Counter(f"{name}={value}" for name, value in pairs if not name.startswith(("mlflow.", "sanso.")))
    return [tag for tag, _count in counts.most_common(limit)]


def common_feedback(traces: Iterable[Listed], limit: int = 300) -> list[str]:
    """Each name, then the commonest `NAME=VALUE`."""
    said = [each for trace in traces for each in trace.feedback]
    counts = Counter(f"{each.name}={each.value}" for each in said)
    return [*sorted({each.name for each in said}), *(pair for pair, _count in counts.most_common(limit))]


def _is(said: Feedback, wanted: str) -> bool:
    """`False` means `false`, and `1` means `1.0`: a value's spelling depends on how it was stored."""
    name, equals, value = wanted.partition("=")
    plain = {text.casefold().removesuffix(".0") for text in (value, said.value)}
    return said.name == wanted or (said.name == name and bool(equals) and len(plain) == 1)


def _moment(given: str | date | None, zone: tzinfo, days: int) -> datetime | None:
    try:
        if isinstance(given, str):
            given = (date if len(given) <= len("2026-01-31") else datetime).fromisoformat(given)
        if isinstance(given, datetime):
            return given if given.tzinfo else given.replace(tzinfo=zone)
        return datetime.combine(given + timedelta(days), time(), zone) if given else None
    except (ValueError, OverflowError):
        raise SansoError(
            _("{text} is not a date such as 2026-01-31 or 2026-01-31T09:00.", text=given)
        ) from None

"""Correcting the context values of works."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sanso.domain.judge import context_of
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, as_text

Corrections = Mapping[str, str | None]
"""By context field. An empty value says that the work has none, and None withdraws a correction."""


def own_context(work: Work, rubric: Rubric) -> dict[str, str]:
    """What a person or the trace says, without the defaults."""
    return {name: work.corrections.get(name, _recorded(work, name)) for name in rubric.context}


def corrections_for(work: Work, rubric: Rubric, typed: Mapping[str, str]) -> dict[str, str | None]:
    """What makes these the work's own values. One that equals the trace's needs no correction."""
    own = own_context(work, rubric)
    return {
        name: None if value == _recorded(work, name) else value
        for name, value in typed.items()
        if value != own[name]
    }


def corrected(work: Work, corrections: Corrections) -> Work:
    merged = {**work.corrections, **corrections}
    return replace(work, corrections={name: value for name, value in merged.items() if value is not None})


def lost_defaults(works: Sequence[Work], rubric: Rubric, corrections: Corrections) -> list[str]:
    """The fields whose default suits some of these works now, and would no longer."""
    lost: dict[str, None] = {}
    for work in works:
        own, after = own_context(work, rubric), context_of(corrected(work, corrections), rubric)
        defaults = (name for name, value in context_of(work, rubric).items() if value and not own[name])
        lost |= dict.fromkeys(name for name in defaults if not after[name])
    return list(lost)


def _recorded(work: Work, name: str) -> str:
    return as_text(work.input(name)).strip()

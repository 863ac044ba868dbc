"""Which works of two versions answer the same input."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import (
    HISTORY,
    RETRIEVED,
    TOOL_STEPS,
    Work,
    as_text,
    default_inputs,
    input_fields,
    is_transcript,
    loose,
    user_turns,
)


class Pair(NamedTuple):
    """One input, and each version's works for it."""

    before: list[Work]
    after: list[Work]

    @property
    def label(self) -> str:
        return self.before[0].label


class Pairing(NamedTuple):
    pairs: list[Pair]
    only_before: list[Work]
    only_after: list[Work]


def pairable_fields(versions: Sequence[Sequence[Work]]) -> list[str]:
    """What every version has: its inputs, and the ids and titles that its works were imported with."""

    def fields(works: Sequence[Work]) -> list[str]:
        ids = ["work_id"] * any(work.id != work.trace_id for work in works)
        titles = ["title"] if any(work.title for work in works) else []
        sessions = [HISTORY] if any(work.is_evidence(HISTORY) for work in works) else []
        return list(dict.fromkeys([*input_fields(works), *sessions, *ids, *titles]))

    first, *others = map(fields, versions)
    return [name for name in first if all(name in other for other in others)]


def pairing_fields(
    versions: Sequence[Sequence[Work]], context: Collection[str], named: Sequence[str] | None = None
) -> tuple[str, ...]:
    """The named fields, or else the shared inputs that are neither context nor about how a text was made."""
    shared = pairable_fields(versions)
    if unknown := [name for name in named or () if name not in shared]:
        raise SansoError(
            _(
                "Cannot pair on {name}: not every version has it. They share: {known}.",
                name=unknown[0],
                known=", ".join(shared) or _("none"),
            )
        )
    produced = [name for name in (RETRIEVED, TOOL_STEPS) if is_evidence_in(versions, name)]
    naming = version_fields([[work.inputs for work in works] for works in versions])
    left_out = {*map(loose, [*context, *naming]), *produced}
    asked = dict.fromkeys([*default_inputs(versions[0]), HISTORY])
    return tuple(named or (name for name in asked if name in shared and loose(name) not in left_out))


def version_fields(versions: Sequence[Sequence[Mapping[str, Any]]]) -> list[str]:
    """The fields that name a version: the same in all of its works, and not the same in every version."""
    if any(len(works) < 2 for works in versions):
        return []

    def value(fields: Mapping[str, Any], name: str) -> str:
        return as_text(fields.get(name)).strip()

    return [
        name
        for name in dict.fromkeys(name for works in versions for name in works[0])
        if len({value(works[0], name) for works in versions}) > 1
        and all(value(fields, name) == value(works[0], name) for works in versions for fields in works)
    ]


def is_evidence_in(versions: Iterable[Sequence[Work]], name: str) -> bool:
    return any(work.is_evidence(name) for works in versions for work in works)


def asked_inputs(work: Work) -> dict[str, Any]:
    """All that pairing needs. Documents, tool results and a session's replies can be large."""
    inputs = {name: value for name, value in work.inputs.items() if not work.is_evidence(name)}
    if work.is_evidence(HISTORY) and (turns := user_turns(work.inputs.get(HISTORY))):
        inputs[HISTORY] = [{"role": "user", "content": turn} for turn in turns]
    return inputs


def asked_in(work: Work, name: str) -> str:
    """The part of an input that versions have in common: nothing that the application produced."""
    value = work.inputs.get(name)
    if work.is_evidence(HISTORY) and name in (HISTORY, "messages") and is_transcript(value):
        return "\n\n".join(user_turns(value))
    return "" if work.is_evidence(name) else as_text(value)


def input_key(work: Work, fields: Sequence[str]) -> tuple[str, ...] | None:
    """None for a work that has none of the fields, which says nothing about what it answers."""
    values = {"work_id": work.id, "title": work.title, **work.inputs}
    by_session = HISTORY in fields  # only then has every version its sessions
    texts = (
        asked_in(work, name) if by_session and name in (HISTORY, "messages") else as_text(values.get(name))
        for name in fields
    )
    key = tuple(text.replace("\r\n", "\n").strip() for text in texts)
    return key if any(key) else None


def group(works: Iterable[Work], key_of: Callable[[Work], Hashable]) -> dict[Hashable, list[Work]]:
    groups = defaultdict(list)
    for work in works:
        if (key := key_of(work)) is not None:
            groups[key].append(work)
    return dict(groups)


def pair_up(before: Sequence[Work], after: Sequence[Work], key_of: Callable[[Work], Hashable]) -> Pairing:
    old, new = group(before, key_of), group(after, key_of)
    return Pairing(
        [Pair(works, new[key]) for key, works in old.items() if key in new],
        [work for work in before if key_of(work) not in new],
        [work for work in after if key_of(work) not in old],
    )


def means_by_pair(grid: pd.DataFrame, pairs: Sequence[Pair], side: int) -> pd.DataFrame:
    """One side's rows of works as a row for each pair. Several works for one input are averaged."""
    pair_of = {work.key: index for index, pair in enumerate(pairs) for work in pair[side]}
    return grid.groupby(pair_of.get).mean().reindex(range(len(pairs)))

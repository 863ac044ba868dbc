"""Several judges of the same works against people, to choose among them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from sanso.analysis.agreement import Agreement
from sanso.analysis.effects import MARGIN, Effect, Standing
from sanso.domain.rubric import Rubric

_MOST_UNDECIDED = 0.1
"""A judge that fails on more of the rated works than this may have failed on the hard ones."""


@dataclass(frozen=True, eq=False)
class Contender:
    label: str
    model: str
    run_id: str | None
    """None for a model that was only tried on the rated works."""
    rubric: Rubric
    criteria: Mapping[str, Agreement]
    tuned_on: frozenset[str]
    cost_per_1000: float | None
    """US dollars to judge 1,000 works on the whole rubric. None if the price or the tokens are unknown."""


class Entry(NamedTuple):
    """One judge on one criterion."""

    agreement: Agreement
    undecided: int
    against_first: Effect | None
    verdict: Standing | None

    @property
    def more_ratings(self) -> int | None:
        if self.verdict != "unclear" or not self.against_first or self.against_first.standing != "unclear":
            return None
        return None if self.against_first.is_one_sided else self.against_first.more_works(margin=MARGIN)

    def to_data(self) -> dict[str, Any]:
        agreement = self.agreement
        data: dict[str, Any] = {"n": agreement.n, "undecided": self.undecided}
        data |= {name: agreement.statistic(name).value for name in ("exact", "kappa")}
        if agreement.yes_no:
            data |= {"false_passes": agreement.false_passes[0], "false_fails": agreement.false_fails[0]}
        if self.against_first:
            difference, low, high, _reason = self.against_first.gain
            data |= {"verdict": self.verdict, "difference": difference, "low": low, "high": high}
            data |= {"more_ratings": self.more_ratings}
        return data


class Choice:
    """Each judge against the first, on the criteria that the first has ratings for."""

    def __init__(self, contenders: Sequence[Contender]) -> None:
        self.contenders = contenders
        tuned = [contender.tuned_on for contender in contenders]
        self.left_out = frozenset.union(*tuned) - frozenset.intersection(*tuned)
        """Works that only some of the rubrics were written from, which would favour those."""
        self.criteria = {name: self._entries(name) for name in contenders[0].criteria}
        """An entry for each contender. None where it lacks the criterion, or has it on another scale."""

    def to_data(self) -> list[dict[str, Any]]:
        return [
            {
                "run_id": contender.run_id,
                "name": contender.label,
                "model": contender.model,
                "cost_per_1000": contender.cost_per_1000,
                "criteria": {
                    name: entry.to_data()
                    for name, entries in self.criteria.items()
                    if (entry := entries[index])
                },
            }
            for index, contender in enumerate(self.contenders)
        ]

    def _entries(self, name: str) -> list[Entry | None]:
        found = [self._counterpart(contender, name) for contender in self.contenders]
        # All figures are over the same works. A judge with no verdict at all must not empty the table.
        decided = [agreement.works for agreement in found if agreement and agreement.n]
        shared = set.intersection(*decided) if decided else set()
        first = found[0]
        assert first is not None
        entries: list[Entry | None] = [Entry(first.on(shared), first.undecided, None, None)]
        for agreement in found[1:]:
            if agreement is None:
                entries.append(None)
                continue
            effect = Effect.between(first.on(shared), agreement)
            patchy = any(side.undecided > _MOST_UNDECIDED * len(side.rated) for side in (first, agreement))
            verdict = "unclear" if patchy else effect.standing
            entries.append(Entry(agreement.on(shared), agreement.undecided, effect, verdict))
        return entries

    def _counterpart(self, contender: Contender, name: str) -> Agreement | None:
        first = self.contenders[0]
        same = (
            agreement
            for own, agreement in contender.criteria.items()
            if name in (own, first.rubric.current_name(own)) or own == contender.rubric.current_name(name)
        )
        found = next((agreement for agreement in same if agreement.scale == first.criteria[name].scale), None)
        return found.without(self.left_out) if found else None

"""Which requirements one version fails that another did not, and where that cannot be told."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from sanso.analysis import intervals
from sanso.domain.pairing import Pair, means_by_pair


class Flip(NamedTuple):
    """A requirement that a different share of a pair's works fail."""

    pair: Pair
    criterion: str
    broke: bool


@dataclass(frozen=True, eq=False)
class RequirementChanges:
    outcomes: tuple[pd.DataFrame, pd.DataFrame]
    """Each side's works × the same requirements, as `Outcome`s."""
    pairs: Sequence[Pair]
    alpha: float

    @property
    def names(self) -> list[str]:
        return list(self.outcomes[1].columns)

    @cached_property
    def flips(self) -> list[Flip]:
        """Those that stand however the undecided verdicts would have fallen. New failures first."""
        return [
            Flip(self.pairs[index], name, broke)
            for broke, turned in zip((True, False), self._turned, strict=True)
            for name in self.names
            for index in turned.index[turned[name]]
        ]

    @cached_property
    def new_failures(self) -> dict[str, int]:
        """The pairs that newly fail, and the unpaired works that fail, if more do than chance explains."""
        old, new = self._unpaired
        chances = {
            name: intervals.chance_of_rise(_failed(old[name]), _failed(new[name]))
            for name in self.names
            if _failed(old[name])[1] and _failed(new[name])[1]
        }
        counts = self._turned[0].sum()
        for name in intervals.beyond_chance(chances, self.alpha):
            counts[name] += _failed(new[name])[0]
        return _above_zero(counts)

    @cached_property
    def undecided(self) -> dict[str, int]:
        """The pairs that could not be told. A work without a partner counts as one."""
        (old_least, old_most), (new_least, new_most) = self._failing_shares
        broke, mended = self._turned
        open_pairs = ((old_least < old_most) | (new_least < new_most)) & ~broke & ~mended
        old, new = ((side == "undecided").sum() for side in self._unpaired)
        return _above_zero(open_pairs.sum() + old + new)

    @property
    def any_checked(self) -> bool:
        """Whether some requirement has a verdict on both sides."""
        old, new = (side.isin(["pass", "fail"]).any() for side in self.outcomes)
        return bool((old & new).any())

    @property
    def has_unpaired_failure(self) -> bool:
        return bool((self._unpaired[1] == "fail").any(axis=None))

    @cached_property
    def _turned(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Pairs × requirements: whether it turned to No, and whether it turned to Yes."""
        (old_least, old_most), (new_least, new_most) = self._failing_shares
        return new_least > old_most, new_most < old_least

    @cached_property
    def _failing_shares(self) -> list[list[pd.DataFrame]]:
        """For each side, the least and the most of each pair's works that can have failed."""

        def share(side: int, failing: list[str]) -> pd.DataFrame:
            outcomes = self.outcomes[side]
            failed = outcomes.isin(failing).astype(float).where(outcomes != "skipped")
            return means_by_pair(failed, self.pairs, side).round(9)

        return [[share(side, ["fail"]), share(side, ["fail", "undecided"])] for side in (0, 1)]

    @cached_property
    def _unpaired(self) -> list[pd.DataFrame]:
        return [
            outcomes.drop(index=[work.key for pair in self.pairs for work in pair[side]])
            for side, outcomes in enumerate(self.outcomes)
        ]


def _failed(outcomes: "pd.Series[str]") -> tuple[int, int]:
    """How many works fail, of how many that were decided."""
    return int((outcomes == "fail").sum()), int(outcomes.isin(["pass", "fail"]).sum())


def _above_zero(counts: "pd.Series[int]") -> dict[str, int]:
    return {str(name): int(count) for name, count in counts.items() if count}

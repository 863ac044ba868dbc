"""Two evaluations side by side: what changed in each layer, and whether that can be believed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import pandas as pd

from sanso.analysis import intervals
from sanso.analysis.differences import Difference, judge_differences, seen_differences
from sanso.analysis.intervals import Interval
from sanso.domain.evaluation import Evaluation
from sanso.domain.pairing import Pair, Pairing, input_key, pair_up
from sanso.domain.rubric import Layer
from sanso.domain.works import Work, count_characters, counted

ComparisonKind: TypeAlias = Literal["versions", "length", "judge", "refused"]
ComparisonVerdict: TypeAlias = Literal["better", "worse", "unclear"]
Grids: TypeAlias = tuple[pd.DataFrame, pd.DataFrame]


class Flip(NamedTuple):
    """A requirement that a different share of a pair's works fail."""

    pair: Pair
    criterion: str
    broke: bool


@dataclass(frozen=True, eq=False)
class Comparison:
    before: Evaluation
    after: Evaluation
    fields: tuple[str, ...]
    """What the works pair on."""
    rivals: int = 1
    """How many versions are being compared with `before`. Each is one more chance of a false winner."""
    adjustments: tuple[str, ...] = ()
    """What was changed just now in order to judge the two alike."""

    @property
    def sides(self) -> tuple[Evaluation, Evaluation]:
        return self.before, self.after

    @cached_property
    def names(self) -> tuple[str, str]:
        """The shortest names that tell the two apart."""
        old, new = (side.run.name for side in self.sides)
        candidates = [(old.partition(" · ")[0], new.partition(" · ")[0]), (old, new)]
        return next((names for names in candidates if names[0] != names[1]), (f"{old} (A)", f"{new} (B)"))

    @property
    def frozen_as(self) -> str:
        """The frozen judge that either side names. A baseline is often judged before its judge is frozen."""
        return self.before.judge.frozen_as or self.after.judge.frozen_as

    @cached_property
    def works(self) -> tuple[list[Work], list[Work]]:
        return counted(self.before.works), counted(self.after.works)

    @cached_property
    def same_works(self) -> bool:
        """Then only the judging can have changed."""
        old, new = ({work.key for work in works} for works in self.works)
        return old <= new or new <= old

    @cached_property
    def pairing(self) -> Pairing:
        return pair_up(*self.works, lambda w: w.key if self.same_works else input_key(w, self.fields))

    @property
    def is_paired(self) -> bool:
        """False when the figures are Welch's, over all works."""
        return self.same_works or len(self.pairing.pairs) >= 2

    @cached_property
    def differences(self) -> list[Difference]:
        """How the judges differ, and what the two judges of a pair saw differently."""
        return judge_differences(*self.sides) + seen_differences(*self.sides, self.pairing.pairs)

    @cached_property
    def kind(self) -> ComparisonKind:
        kinds = {difference.kind for difference in self.differences}
        if kinds == {"length"}:
            return "length"
        return "judge" if self.same_works else "refused" if kinds else "versions"

    @property
    def comparable(self) -> bool:
        return all(difference.kind == "length" for difference in self.differences)

    @property
    def can_name_winner(self) -> bool:
        return self.comparable and not self.same_works

    @property
    def alpha(self) -> float:
        return intervals.ALPHA / self.rivals

    @property
    def verdict(self) -> ComparisonVerdict:
        return self.outcome(self.quality)

    def outcome(self, change: Interval) -> ComparisonVerdict:
        """Of a change in quality."""
        if not (change.direction and self.can_name_winner):
            return "unclear"
        return "better" if change.direction > 0 else "worse"

    @cached_property
    def quality(self) -> Interval:
        return intervals.decide({"": self._interval(*self.means)}, self.alpha)[""]

    @cached_property
    def means(self) -> tuple["pd.Series[float]", "pd.Series[float]"]:
        """Each side's quality mean: per pair, over the criteria that both sides have, or else per work."""
        old, new = self.scores["quality"]
        return old.mean(axis=1), new.mean(axis=1)

    @cached_property
    def criteria(self) -> dict[str, Interval]:
        return self._by_criterion("quality")

    @cached_property
    def diagnostics(self) -> dict[str, Interval]:
        return self._by_criterion("diagnostic")

    @cached_property
    def length(self) -> Interval:
        """In characters."""
        old, new = (
            pd.DataFrame({"length": {work.key: float(count_characters(work.text)) for work in works}})
            for works in self.works
        )
        return self._interval(*(side["length"] for side in self._by_unit((old, new))))

    @cached_property
    def flips(self) -> list[Flip]:
        """New failures first."""
        if not self.is_paired:
            return []
        old, new = self._by_unit(self.failures)
        change = (new - old).round(9)
        found = [
            Flip(pair, name, bool(amount > 0))
            for name in change.columns
            for pair, amount in zip(self.pairing.pairs, change[name].fillna(0), strict=True)
            if amount
        ]
        return sorted(found, key=lambda flip: not flip.broke)

    @cached_property
    def new_failures(self) -> dict[str, int]:
        """By requirement: the pairs that newly fail it. Without pairs, all that fail, if that rose."""
        old, new = self.failures
        if self.is_paired:
            counts = {name: sum(f.broke and f.criterion == name for f in self.flips) for name in new.columns}
        else:
            counts = {
                name: int(new[name].sum()) for name in new.columns if new[name].mean() > old[name].mean()
            }
        return {name: count for name, count in counts.items() if count}

    @cached_property
    def failures(self) -> Grids:
        """Every work × requirement: 1 with any No, 0 with only Yes, NaN if nothing was decided."""
        old, new = ((grid < 1).astype(float).where(grid.notna()) for grid in self._grids("requirement"))
        return old, new

    @cached_property
    def scores(self) -> dict[Layer, Grids]:
        """Pairs (or else works) × criteria, under the criteria's later names."""
        layers: tuple[Layer, ...] = ("quality", "diagnostic")
        return {layer: self._by_unit(self._grids(layer)) for layer in layers}

    @cached_property
    def ranked_pairs(self) -> list[tuple[Pair, float, float]]:
        """Each pair with its two quality means, the largest change first. A mean may be NaN."""
        old, new = (grid.mean(axis=1) for grid in self._by_pair(self._grids("quality")))
        order = (new - old).abs().round(9).sort_values(ascending=False, kind="stable").index
        return [(self.pairing.pairs[index], old[index], new[index]) for index in order]

    @cached_property
    def earlier_names(self) -> dict[str, str]:
        """For each criterion and check that is in the same layer on both sides, its name in `before`."""
        return {} if self.kind == "refused" else self.after.rubric.earlier_names(self.before.rubric)

    def _grids(self, layer: Layer) -> Grids:
        names = {n: was for n, was in self.earlier_names.items() if self.after.rubric.layers[n] == layer}
        old, new = (side.results.grids[layer].loc[side.results.counted] for side in self.sides)
        return old[list(names.values())].set_axis(list(names), axis=1), new[list(names)]

    def _by_unit(self, grids: Grids) -> Grids:
        if self.is_paired:
            return self._by_pair(grids)
        old, new = grids
        shared = old.columns[old.notna().any() & new.notna().any()]
        return old[shared], new[shared]

    def _by_pair(self, grids: Grids) -> Grids:
        """Several works for one input are averaged, and a score that one side lacks is dropped from both."""
        pairs = self.pairing.pairs
        old, new = (
            grid.groupby({work.key: index for index, pair in enumerate(pairs) for work in pair[side]})
            .mean()
            .reindex(range(len(pairs)))
            for side, grid in enumerate(grids)
        )
        return old.where(new.notna()), new.where(old.notna())

    def _by_criterion(self, layer: Layer) -> dict[str, Interval]:
        old, new = self.scores[layer]
        return intervals.decide(
            {name: self._interval(old[name], new[name]) for name in new.columns}, self.alpha
        )

    def _interval(self, before: Any, after: Any) -> Interval:
        return (intervals.paired if self.is_paired else intervals.welch)(before, after)

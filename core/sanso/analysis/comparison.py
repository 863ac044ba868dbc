"""Two evaluations side by side: what changed in each layer, and whether that can be believed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import pandas as pd

from sanso.analysis import intervals
from sanso.analysis.differences import Difference, judge_differences, seen_differences, text_differences
from sanso.analysis.intervals import Interval
from sanso.analysis.requirements import RequirementChanges
from sanso.domain.coverage import Coverage
from sanso.domain.evaluation import Evaluation, short_names
from sanso.domain.pairing import Pair, Pairing, input_key, means_by_pair, pair_up
from sanso.domain.rubric import Layer
from sanso.domain.scale import Scale
from sanso.domain.works import Work, count_characters, counted

ComparisonKind: TypeAlias = Literal["versions", "length", "judge", "refused"]
ComparisonVerdict: TypeAlias = Literal["better", "worse", "unclear"]
Grids: TypeAlias = tuple[pd.DataFrame, pd.DataFrame]


class Trait(NamedTuple):
    """A diagnostic criterion. Labels in no order have no mean, so each label's share is compared."""

    criterion: str
    label: str | None = None


class Needed(NamedTuple):
    """About so many works a version would show a change of this size."""

    works: int
    size: float
    scale: Scale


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
        before, after = short_names(self.sides)
        return before, after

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
        pairs, only_before, only_after = self.pairing
        lost_partners = (only_before or only_after) and any(side.no_text for side in self.sides)
        return self.same_works or len(pairs) >= (1 if lost_partners else 2)

    @cached_property
    def differences(self) -> list[Difference]:
        """How the judges differ, and what they saw differently."""
        return [
            *judge_differences(*self.sides),
            *seen_differences(*self.sides, self.pairing.pairs),
            *text_differences(*self.sides),
        ]

    @cached_property
    def kind(self) -> ComparisonKind:
        if self.same_works:
            return "judge"
        kinds = {difference.kind for difference in self.differences}
        return "length" if kinds == {"length"} else "refused" if kinds else "versions"

    @property
    def comparable(self) -> bool:
        return self.kind == "length" or not self.differences

    @property
    def can_name_winner(self) -> bool:
        return self.kind in ("versions", "length")

    @property
    def alpha(self) -> float:
        return intervals.ALPHA / self.rivals

    @cached_property
    def coverage(self) -> Coverage:
        """Of both sides together."""
        return Coverage(*map(sum, zip(*(side.results.coverage() for side in self.sides), strict=True)))

    @property
    def verdict(self) -> ComparisonVerdict:
        """Unclear too if quality rose on one scale and fell on another."""
        clear = {self.outcome(change) for change in self.overall.values()} - {"unclear"}
        return clear.pop() if len(clear) == 1 else "unclear"

    def outcome(self, change: Interval) -> ComparisonVerdict:
        """Of a change in quality."""
        if not (change.direction and self.can_name_winner):
            return "unclear"
        return "better" if change.direction > 0 else "worse"

    @cached_property
    def quality_scales(self) -> dict[Scale, list[str]]:
        """The quality criteria that both sides have, by scale. The main scale comes first."""
        return {
            scale: shared
            for scale, names in self.after.rubric.by_scale("quality").items()
            if (shared := [name for name in names if name in self.earlier_names])
        }

    @cached_property
    def overall(self) -> dict[Scale, Interval]:
        """The change in the quality mean on each scale."""
        changes = {}
        for scale, names in self.quality_scales.items():
            old, new = self._by_unit(self._grids("quality", names))
            changes[scale] = self._interval(old.mean(axis=1), new.mean(axis=1))
        return intervals.decide(changes, self.alpha)

    @property
    def scale(self) -> Scale:
        """The first quality scale on which there is something to compare."""
        measured = (scale for scale, change in self.overall.items() if change.n)
        return next(measured, self.after.results.quality_scale)

    @property
    def quality(self) -> Interval:
        """On `scale`."""
        return self.overall.get(self.scale, Interval())

    @property
    def works_needed(self) -> int | None:
        """About how many works a version would settle an unclear verdict. None if more would not help."""
        if not (self.can_name_winner and self.overall) or any(c.direction for c in self.overall.values()):
            return None
        if self.least_needed:
            return self.least_needed.works
        counts = [change.n for change in self.overall.values() if change.n]
        return intervals.FEWEST if min(counts, default=0) < intervals.FEWEST else None

    @cached_property
    def least_needed(self) -> Needed | None:
        """On the quality scale that would show a change soonest. None if no scale has a spread to go by."""
        found = [
            Needed(*estimate, scale)
            for scale, change in self.overall.items()
            if (estimate := intervals.works_needed(change, scale.span, self.alpha))
        ]
        return min(found, key=lambda needed: needed.works, default=None)

    @cached_property
    def criteria(self) -> dict[str, Interval]:
        names = self._shared("quality")
        old, new = self._grids("quality", names)
        return intervals.decide({name: self._change(old[name], new[name]) for name in names}, self.alpha)

    @cached_property
    def diagnostics(self) -> dict[Trait, Interval]:
        names, changes = self._shared("diagnostic"), {}
        grids = self._grids("diagnostic", names)
        for name in names:
            scale, scores = self.after.rubric.scales[name], [grid[name] for grid in grids]
            if scale.is_ordered:
                changes[Trait(name)] = self._change(*scores)
                continue
            for label, point in zip(scale.values, scale.points, strict=True):
                has_label = [(side == point).astype(float).where(side.notna()) for side in scores]
                changes[Trait(name, str(label))] = self._change(*has_label)
        return intervals.decide(changes, self.alpha)

    @cached_property
    def length(self) -> Interval:
        """In characters."""
        lengths = ({work.key: count_characters(work.text) for work in works} for works in self.works)
        return self._change(*(pd.Series(side, dtype=float) for side in lengths))

    @cached_property
    def requirements(self) -> RequirementChanges:
        """Under their later names."""
        old, new = (side.results.outcomes.loc[side.results.counted] for side in self.sides)
        names = self._shared("requirement")
        old, new = old[[self.earlier_names[name] for name in names]].set_axis(names, axis=1), new[names]
        if self.lone_limit:  # no work exceeds a limit that it was not given
            old, new = (
                grid.assign(**{self.lone_limit: side.results.outcomes.get(self.lone_limit, "pass")})
                for grid, side in zip((old, new), self.sides, strict=True)
            )
        pairs = self.pairing.pairs
        if not self.is_paired:  # many works for the only shared input are two samples, not one pair
            pairs = [pair for pair in pairs if len(pair.before) == len(pair.after) == 1]
        return RequirementChanges((old, new), pairs, self.alpha)

    @property
    def lone_limit(self) -> str | None:
        """The name of the length check, if only one side has one."""
        limited = [side.rubric.checks for side in self.sides if side.rubric.checks.max_characters]
        return limited[0].length_name if len(limited) == 1 and self.kind != "refused" else None

    @cached_property
    def ranked_pairs(self) -> list[tuple[Pair, float, float]]:
        """Each pair with its two quality means on `scale`, the largest change first. A mean may be NaN."""
        grids = self._grids("quality", self.quality_scales.get(self.scale, []))
        old, new = (grid.mean(axis=1) for grid in self._by_pair(grids))
        order = (new - old).abs().round(9).sort_values(ascending=False, kind="stable").index
        return [(self.pairing.pairs[index], old[index], new[index]) for index in order]

    @cached_property
    def earlier_names(self) -> dict[str, str]:
        """For each criterion and check with the same layer and scale on both sides, its name in `before`."""
        return {} if self.kind == "refused" else self.after.rubric.earlier_names(self.before.rubric)

    def _shared(self, layer: Layer) -> list[str]:
        return [name for name in self.after.rubric.names(layer) if name in self.earlier_names]

    def _grids(self, layer: Layer, names: list[str]) -> Grids:
        old, new = (side.results.grids[layer].loc[side.results.counted] for side in self.sides)
        return old[[self.earlier_names[name] for name in names]].set_axis(names, axis=1), new[names]

    def _by_unit(self, grids: Grids) -> Grids:
        """A row for each pair, or else for each work."""
        if self.is_paired:
            return self._by_pair(grids)
        old, new = grids
        shared = old.columns[old.notna().any() & new.notna().any()]
        return old[shared], new[shared]

    def _by_pair(self, grids: Grids) -> Grids:
        """A score that one side lacks is dropped from both."""
        old, new = (means_by_pair(grid, self.pairing.pairs, side) for side, grid in enumerate(grids))
        return old.where(new.notna()), new.where(old.notna())

    def _change(self, before: "pd.Series[float]", after: "pd.Series[float]") -> Interval:
        """Of a figure that each work has."""
        old, new = self._by_unit((before.to_frame(0), after.to_frame(0)))
        return self._interval(old.mean(axis=1), new.mean(axis=1))

    def _interval(self, before: Any, after: Any) -> Interval:
        return (intervals.paired if self.is_paired else intervals.welch)(before, after)

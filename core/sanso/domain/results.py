"""Verdicts with their rubric and works: what every view shows, stored or previewed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from cachetools import cached

from sanso.domain import layers
from sanso.domain.coverage import Coverage
from sanso.domain.rubric import LAYERS, Layer, Rubric
from sanso.domain.scale import ONE_TO_FIVE, YES_NO, Scale
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, counted

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Results:
    rubric: Rubric
    works: Sequence[Work]
    verdicts: pd.DataFrame
    chosen_scale: Scale | None = None
    """Which quality scale the means are on, where the rubric has several. None for its main one."""

    @cached_property
    def by_key(self) -> dict[str, Work]:
        return {work.key: work for work in self.works}

    @cached_property
    def counted(self) -> list[str]:
        """The keys of the works that figures are over."""
        return [work.key for work in counted(self.works)]

    @cached_property
    def is_counted(self) -> Any:
        """The same as a mask of the grids' rows, which is far quicker to select by."""
        keys = set(self.counted)
        return np.array([key in keys for key in self.by_key], dtype=bool)

    @cached_property
    def grids(self) -> dict[Layer, pd.DataFrame]:
        """Every work × every criterion of each layer. A layer's columns may be on different scales."""
        unordered = [name for name, scale in self.rubric.scales.items() if not scale.is_ordered]
        return {
            layer: layers.score_grid(self.verdicts, layer, unordered)
            .reindex(index=list(self.by_key), columns=self.rubric.names(layer))
            .astype(float)
            for layer in LAYERS
        }

    @cached_property
    def quality_scale(self) -> Scale:
        return self.chosen_scale or next(iter(self.rubric.by_scale("quality")), ONE_TO_FIVE)

    @cached_property
    def quality_grid(self) -> pd.DataFrame:
        """The quality criteria on `quality_scale`: the only ones that a work's mean may be over."""
        return self.grids["quality"][self.rubric.by_scale("quality").get(self.quality_scale, [])]

    @cached_property
    def quality(self) -> pd.DataFrame:
        return layers.quality_by_work(self.quality_grid, self.quality_scale)

    @cached_property
    def per_quality_scale(self) -> list["Results"]:
        """These results with their means on each quality scale in turn, the main one first."""
        scales = self.rubric.by_scale("quality")
        return [
            self if scale == self.quality_scale else replace(self, chosen_scale=scale) for scale in scales
        ]

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """Every work × every requirement, as an `Outcome`."""
        names = self.rubric.names("requirement")
        columns = [list(self.rubric.layers).index(name) for name in names]
        counts = [self._counts[count][:, columns] for count in ("asked", "decided", "zero")]
        decide = np.frompyfunc(lambda a, d, n: YES_NO.outcome(asked=a, decided=d, noes=n), 3, 1)
        return pd.DataFrame(decide(*counts), index=list(self.by_key), columns=names)

    @cached_property
    def work_outcomes(self) -> "pd.Series[str]":
        """Every work's `Outcome` over all of its requirements. One No fails it, and a pass takes them all."""
        gravest = ["fail", "undecided", "pass"]
        has = [(self.outcomes == outcome).any(axis=1) for outcome in gravest]
        return pd.Series(np.select(has, gravest, "skipped"), index=self.outcomes.index)

    def coverage(self, names: Iterable[str] | None = None, keys: Iterable[str] | None = None) -> Coverage:
        """Of these criteria on these works. By default, of all criteria on the works that count."""
        rows = self.is_counted if keys is None else np.array([self._rows[key] for key in keys], dtype=int)
        layered = list(self.rubric.layers)
        columns = [layered.index(name) for name in (layered if names is None else names)]
        return Coverage(*(int(self._counts[count][rows][:, columns].sum()) for count in Coverage._fields))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.by_key)}

    @cached_property
    def _counts(self) -> dict[str, Any]:
        return layers.verdict_counts(self.verdicts, list(self.by_key), list(self.rubric.layers))

    @cached_property
    def errors(self) -> pd.DataFrame:
        return self.verdicts[self.verdicts["status"] == "error"]

    def cells(self, keys: Collection[str]) -> dict[tuple[str, str], list[Verdict]]:
        """These works' verdicts by work and criterion, one per repeat. Empty where none has arrived."""
        rows = self.verdicts.loc[self.verdicts["work"].isin(list(keys)), list(Verdict._fields)]
        found = defaultdict(list)
        for verdict in map(Verdict._make, rows.itertuples(index=False, name=None)):
            found[verdict.work, verdict.criterion].append(verdict)
        return found


def remembered(function: Callable[[Results], T]) -> Callable[[Results], T]:
    """Computes once for each `Results`, and forgets along with it."""
    return cached(WeakKeyDictionary(), key=lambda results: results)(function)

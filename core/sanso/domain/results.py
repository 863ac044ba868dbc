"""Verdicts with their rubric and works: what every view shows, stored or previewed."""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

import pandas as pd
from cachetools import cached

from sanso.domain import layers
from sanso.domain.rubric import LAYERS, Layer, Rubric
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, counted

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Results:
    rubric: Rubric
    works: Sequence[Work]
    verdicts: pd.DataFrame

    @cached_property
    def by_key(self) -> dict[str, Work]:
        return {work.key: work for work in self.works}

    @cached_property
    def counted(self) -> list[str]:
        """The keys of the works that figures are over."""
        return [work.key for work in counted(self.works)]

    @cached_property
    def grids(self) -> dict[Layer, pd.DataFrame]:
        """Every work × every criterion of each layer."""
        return {
            layer: layers.score_grid(self.verdicts, layer)
            .reindex(index=list(self.by_key), columns=self.rubric.names(layer))
            .astype(float)
            for layer in LAYERS
        }

    @cached_property
    def quality(self) -> pd.DataFrame:
        return layers.quality_by_work(self.grids["quality"])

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

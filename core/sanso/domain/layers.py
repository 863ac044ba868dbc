"""Each layer's figures. Every function reads one layer, so no figure can mix them."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain.rubric import Layer
from sanso.domain.scale import MOST_LABELS, ONE_TO_FIVE, YES_NO, Scale

Row = Any
"""One row of `distribution` or `quality_by_work`."""
_COUNT = "count_"


class Bin(NamedTuple):
    """One bar of a distribution: a point of the scale, or on a wide range a few neighbours."""

    text: str
    score: float
    """Its middle."""
    first: int
    last: int
    """The positions of its ends on the scale."""

    @property
    def column(self) -> str:
        return _COUNT + self.text


def score_grid(verdicts: pd.DataFrame, layer: Layer, unordered: Collection[str] = ()) -> pd.DataFrame:
    """Works × criteria, repeats averaged. NaN where there is no score. A requirement is its share of Yes.

    `unordered` criteria have no mean, so they get their commonest score, and the first of equals.
    """
    rows = verdicts[verdicts["layer"] == layer]
    scores = rows.groupby(["work", "criterion"], sort=False)["score"].mean()
    if len(labelled := rows[rows["criterion"].isin(list(unordered))]):
        times = labelled.groupby(["work", "criterion", "score"], sort=False)["score"].transform("size")
        commonest = labelled.loc[times.sort_values(ascending=False, kind="stable").index]
        scores.update(commonest.groupby(["work", "criterion"], sort=False)["score"].first())
    grid = scores.unstack(sort=False)
    return grid.reindex(index=rows["work"].unique(), columns=rows["criterion"].unique())


def verdict_counts(verdicts: pd.DataFrame, keys: list[str], names: list[str]) -> dict[str, Any]:
    """Works × criteria of how many verdicts were `asked` for, `decided`, in error (`errors`) and `zero`."""
    rows, columns = (
        pd.Index(keys).get_indexer(pd.Index(verdicts["work"])),
        pd.Index(names).get_indexer(pd.Index(verdicts["criterion"])),
    )
    placed, status = (rows >= 0) & (columns >= 0), verdicts["status"].to_numpy()

    def count(matches: Any) -> Any:
        cells = (rows * len(names) + columns)[placed & matches]
        return np.bincount(cells, minlength=len(keys) * len(names)).reshape(len(keys), len(names))

    decided, errors = count(status == "ok"), count(status == "error")
    # A cell with no verdict at all is still being judged.
    asked = np.maximum(decided + errors, count(status == "skipped") == 0)
    return {
        "asked": asked,
        "decided": decided,
        "errors": errors,
        "zero": count(verdicts["score"].to_numpy() == 0),
    }


def bins(scale: Scale) -> list[Bin]:
    """From lowest to highest. A range as wide as 0 to 100 gets ten: 0–9, 10–19 and so on to 90–100."""
    count, points, values = len(scale.points), scale.points, scale.values
    if count <= MOST_LABELS:
        texts = map(scale.text, points) if scale == YES_NO else map(str, values)
        return [Bin(text, points[index], index, index) for index, text in enumerate(texts)]
    firsts = range(0, count - 1, -(-(count - 1) // 10))
    lasts = [*(first - 1 for first in firsts[1:]), count - 1]
    return [
        Bin(f"{values[first]}–{values[last]}", (points[first] + points[last]) / 2, first, last)
        for first, last in zip(firsts, lasts, strict=True)
    ]


def distribution(grid: pd.DataFrame, scale: Scale = ONE_TO_FIVE) -> pd.DataFrame:
    """How many of each row's scores fall in each of `bins`. A fraction counts at the nearest point.

    One No among a requirement's repeats makes it a No.
    """
    counts = count_in_bins(grid.to_numpy(dtype=float), scale)
    return pd.DataFrame({each.column: count for each, count in counts.items()}, index=grid.index)


def count_in_bins(scores: Any, scale: Scale) -> dict[Bin, Any]:
    """Along an array's last axis."""
    nearest = scores // 1 if scale == YES_NO else scale.position(scores)
    return {each: ((each.first <= nearest) & (nearest <= each.last)).sum(axis=-1) for each in bins(scale)}


def quality_by_work(grid: pd.DataFrame, scale: Scale = ONE_TO_FIVE) -> pd.DataFrame:
    """Per work: `mean`, the count at each point, and how many criteria were `scored` of those `expected`."""
    return distribution(grid, scale).assign(
        mean=grid.mean(axis=1), scored=grid.count(axis=1), expected=grid.shape[1]
    )


def distribution_text(row: Row) -> str:
    """As the method writes it: `2×1, 3×7`."""
    return ", ".join(
        f"{column.removeprefix(_COUNT)}×{count:.0f}"
        for column, count in row.items()
        if column.startswith(_COUNT) and count
    )


def mean_text(row: Row) -> str:
    """A work's mean, which says so when it is over fewer criteria."""
    if not row["scored"]:
        return "–"
    if row["scored"] == row["expected"]:
        return two_places(row["mean"])
    return _(
        "{mean} ({scored:.0f} of {expected:.0f})",
        mean=two_places(row["mean"]),
        scored=row["scored"],
        expected=row["expected"],
    )

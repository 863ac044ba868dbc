"""Each layer's figures. Every function reads one layer, so no figure can mix them."""

from typing import Any

import numpy as np
import pandas as pd

from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain.rubric import Layer
from sanso.domain.verdicts import SCALE

Row = Any
"""One row of `distribution` or `quality_by_work`."""
POINTS = [f"count_{point}" for point in SCALE]


def score_grid(verdicts: pd.DataFrame, layer: Layer) -> pd.DataFrame:
    """Works × criteria, repeats averaged. NaN where there is no score. A requirement is its share of Yes."""
    rows = verdicts[verdicts["layer"] == layer]
    grid = rows.groupby(["work", "criterion"], sort=False)["score"].mean().unstack(sort=False)
    return grid.reindex(index=rows["work"].unique(), columns=rows["criterion"].unique())


def distribution(grid: pd.DataFrame) -> pd.DataFrame:
    """How many of each row's scores fall on each point. A fraction counts at the nearest, .5 upwards."""
    nearest = np.floor(grid.to_numpy(dtype=float) + 0.5)
    counts = {column: (nearest == point).sum(axis=1) for column, point in zip(POINTS, SCALE, strict=True)}
    return pd.DataFrame(counts, index=grid.index)


def quality_by_work(grid: pd.DataFrame) -> pd.DataFrame:
    """Per work: `mean`, the count at each point, and how many criteria were `scored` of those `expected`."""
    return distribution(grid).assign(
        mean=grid.mean(axis=1), scored=grid.count(axis=1), expected=grid.shape[1]
    )


def distribution_text(row: Row) -> str:
    """As the method writes it: `2×1, 3×7`."""
    return ", ".join(
        f"{point}×{row[column]:.0f}" for column, point in zip(POINTS, SCALE, strict=True) if row[column]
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


def requirement_outcomes(grid: pd.DataFrame) -> "pd.Series[Any]":
    """Per work: `fail` with any No, `pass` with only Yes, and `none` if nothing was decided."""
    outcome = np.select([(grid < 1).any(axis=1), grid.notna().any(axis=1)], ["fail", "pass"], "none")
    return pd.Series(outcome, index=grid.index)

"""Each layer's figures. Every function reads one layer, so no figure can mix them."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain.rubric import Layer
from sanso.domain.scale import ONE_TO_FIVE, Scale
from sanso.domain.verdicts import SCALE

Row = Any
"""One row of `distribution` or `quality_by_work`."""
POINTS = [f"count_{point}" for point in SCALE]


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


def verdict_counts(verdicts: pd.DataFrame, keys: list[str], names: list[str]) -> dict[str, pd.DataFrame]:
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
    counts = {
        "asked": asked,
        "decided": decided,
        "errors": errors,
        "zero": count(verdicts["score"].to_numpy() == 0),
    }
    return {name: pd.DataFrame(cells, index=keys, columns=names) for name, cells in counts.items()}


def count_columns(scale: Scale) -> list[str]:
    return [f"count_{value}" for value in scale.values]


def distribution(grid: pd.DataFrame, scale: Scale = ONE_TO_FIVE) -> pd.DataFrame:
    """How many of each row's scores fall on each point. A fraction counts at the nearest, .5 upwards."""
    nearest = scale.position(grid.to_numpy(dtype=float))
    counts = {column: (nearest == index).sum(axis=1) for index, column in enumerate(count_columns(scale))}
    return pd.DataFrame(counts, index=grid.index)


def quality_by_work(grid: pd.DataFrame, scale: Scale = ONE_TO_FIVE) -> pd.DataFrame:
    """Per work: `mean`, the count at each point, and how many criteria were `scored` of those `expected`."""
    return distribution(grid, scale).assign(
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

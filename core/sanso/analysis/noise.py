"""The judge's own variation, as several calls for one score show it."""

import math

import pandas as pd

from sanso.domain.scale import Scale

LEVEL = 0.05
FEWEST_DEGREES = 4
"""With fewer degrees of freedom, calls that agree by luck pass for a judge with no noise."""


def point(scale: Scale) -> float:
    """What one point of a 1–5 scale is on this one: a quarter of its span, and at least a step."""
    return scale.span / min(4, len(scale.points) - 1) if scale.is_ordered else 1


def repeats(verdicts: pd.DataFrame) -> pd.DataFrame:
    """The scores that were asked for more than once. Those on different parts of a work are no repeats."""
    scored = verdicts[~verdicts["is_part"].astype(bool)].dropna(subset="score")
    return scored[scored.duplicated(["work", "criterion"], keep=False)]


def cell_spread(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Per criterion and work: the `count`, `mean` and `var` of the scores that its calls gave."""
    scored = verdicts.dropna(subset="score")
    return scored.groupby(["criterion", "work"])["score"].agg(["count", "mean", "var"])


def cells_of(cells: pd.DataFrame, name: str) -> pd.DataFrame:
    """One criterion's rows of `cell_spread`, by work."""
    return cells[cells.index.get_level_values("criterion") == name].droplevel("criterion")


def pooled(cells: pd.DataFrame) -> tuple[float, int]:
    """The standard deviation within these cells, and its degrees of freedom. NaN without repeats."""
    freedom = cells["count"] - 1
    total = int(freedom.sum())
    return (math.sqrt((cells["var"] * freedom).sum() / total) if total else math.nan), total


def margin(error: float, freedom: int, comparisons: int) -> float:
    """How far chance takes a difference with this standard error in one given direction.

    The 5% is split between `comparisons` (Bonferroni).
    """
    from scipy.special import stdtrit  # the t quantile, without the slow import of scipy.stats

    return float(stdtrit(freedom, 1 - LEVEL / comparisons) * error)


def chance(difference: float, error: float, freedom: int) -> float:
    """How often noise alone gives a difference this high or higher: a one-sided t test."""
    from scipy.special import stdtr

    if not error:
        return 0.0 if difference > 0 else 1.0
    return float(stdtr(freedom, -difference / error))

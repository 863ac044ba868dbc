"""The judge's own variation, as repeats of one call show it."""

import math

import pandas as pd

LEVEL = 0.05


def cell_spread(verdicts: pd.DataFrame) -> pd.DataFrame:
    """Per work and criterion: the `count`, `mean` and `var` of the scores that its repeats gave."""
    scored = verdicts.dropna(subset="score")
    return scored.groupby(["work", "criterion"], sort=False)["score"].agg(["count", "mean", "var"])


def pooled(cells: pd.DataFrame) -> tuple[float, int]:
    """The standard deviation within these cells, and its degrees of freedom. NaN without repeats."""
    freedom = cells["count"] - 1
    total = int(freedom.sum())
    return (math.sqrt((cells["var"] * freedom).sum() / total) if total else math.nan), total


def margin(deviation: float, freedom: int, weight: float, comparisons: int = 1) -> float:
    """How far a difference of means strays by chance: half of its 95% t interval.

    `weight` is the difference's variance in units of one call's: 1/a + 1/b for means of a and b calls.
    The 5% is split between `comparisons` (Bonferroni).
    """
    from scipy.special import stdtrit  # the t quantile, without the slow import of scipy.stats

    return float(stdtrit(freedom, 1 - LEVEL / 2 / comparisons) * deviation * math.sqrt(weight))

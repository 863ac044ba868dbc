"""Agreement between two lists of scores, and among raters. Intervals are 95%, over works."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from sanso.base.i18n import _

FEWEST_FOR_INTERVAL = 10
"""The intervals of kappa and the correlations are large-sample approximations."""

Scores = Any
"""A NumPy array with one number per work."""


class Statistic(NamedTuple):
    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""
    """Why there is no value."""


def undefined(reason: str) -> Statistic:
    return Statistic(None, reason=reason)


def share(hits: Scores) -> Statistic:
    """With Wilson's interval."""
    from scipy.stats import binomtest

    interval = binomtest(int(hits.sum()), len(hits)).proportion_ci(method="wilson")
    return Statistic(float(hits.mean()), float(interval.low), float(interval.high))


def bias(judge: Scores, people: Scores) -> Statistic:
    """Judge minus people, with the paired t interval."""
    from scipy.stats import ttest_rel

    gaps = np.round(judge - people, 9)
    if not np.ptp(gaps):
        return Statistic(float(gaps[0]))
    low, high = ttest_rel(judge, people).confidence_interval()
    return Statistic(float(gaps.mean()), float(low), float(high))


def confusion(judge: Scores, people: Scores, scale: Sequence[int]) -> Any:
    """Counts, with people's points as rows and the judge's as columns."""
    from sklearn.metrics import confusion_matrix

    return confusion_matrix(people, judge, labels=list(scale))


def kappa(
    judge: Scores,
    people: Scores,
    scale: Sequence[int],
    weights: Literal["quadratic"] | None = "quadratic",
) -> Statistic:
    """Cohen's weighted kappa (1968), weighted on the whole scale even where a point is unused.

    The interval uses the large-sample variance of Fleiss, Cohen and Everitt (1969), on Fisher's z scale:
    a symmetric one missed the true value too often with few works.
    """
    from sklearn.metrics import cohen_kappa_score

    if len(judge) < 2:
        return undefined(_("It takes at least two works."))
    if len({*judge, *people}) == 1:
        return undefined(_("The judge and the raters gave every work the same score."))
    value = float(cohen_kappa_score(people, judge, labels=list(scale), weights=weights))
    if len(judge) < FEWEST_FOR_INTERVAL:
        return Statistic(value)
    distance = np.abs(np.subtract.outer(range(len(scale)), range(len(scale)))) / (len(scale) - 1)
    credit = 1 - (distance**2 if weights else distance > 0)
    cells = confusion(judge, people, scale) / len(judge)
    rows, columns = cells.sum(axis=1), cells.sum(axis=0)
    chance = rows @ credit @ columns
    influence = credit - np.add.outer(credit @ columns, rows @ credit) * (1 - value)
    spread = (cells * influence**2).sum() - (value - chance * (1 - value)) ** 2
    if spread < 1e-12 or abs(value) >= 1:  # an interval of no width would claim certainty
        return Statistic(value)
    return _with_interval(value, float(spread / ((1 - chance) * (1 - value**2)) ** 2), len(judge))


def rank_correlation(judge: Scores, people: Scores, method: Literal["kendall", "spearman"]) -> Statistic:
    """Kendall's tau-b or Spearman's rho, with an interval on Fisher's z scale.

    Rho's variance is that of Bonett and Wright (2000).
    """
    from scipy.stats import kendalltau, spearmanr

    if (n := len(judge)) < 2:
        return undefined(_("It takes at least two works."))
    if not np.ptp(judge):
        return undefined(_("The judge gave every work the same score."))
    if not np.ptp(people):
        return undefined(_("The raters gave every work the same score."))
    value = round(float((kendalltau if method == "kendall" else spearmanr)(judge, people).statistic), 12)
    if n < FEWEST_FOR_INTERVAL or abs(value) == 1:
        return Statistic(value)
    spread = _tau_spread(judge, people, value) if method == "kendall" else 1 + value**2 / 2
    return _with_interval(value, spread, n)


def rater_alpha(
    units: Sequence[Sequence[float]], level: Literal["nominal", "ordinal"] = "ordinal"
) -> Statistic:
    """Krippendorff's alpha (2011). A unit is the ratings that one work got."""
    import krippendorff

    shared = [Counter(unit) for unit in units if len(unit) > 1]
    values = sorted({value for unit in shared for value in unit})
    if not shared:
        return undefined(_("No work has two raters yet."))
    if len(shared) < 2:
        return undefined(_("It takes at least two works."))
    if len(values) < 2:
        return undefined(_("The raters gave every work the same score."))
    counts = np.array([[unit[value] for value in values] for unit in shared])
    alpha = krippendorff.alpha(value_counts=counts, value_domain=values, level_of_measurement=level)
    return Statistic(float(alpha))


def _with_interval(value: float, spread: float, n: int) -> Statistic:
    """`spread` is n times the variance of the value's Fisher z."""
    from scipy.stats import t

    margin = t.ppf(0.975, n - 3) * math.sqrt(spread / (n - 3))
    return Statistic(value, math.tanh(math.atanh(value) - margin), math.tanh(math.atanh(value) + margin))


def _tau_spread(judge: Scores, people: Scores, tau: float) -> float:
    """n times the variance of tau-b's z, by the delta method.

    The usual constant, 0.437 (Fieller, Hartley and Pearson 1957), is too small when many scores tie, so it
    is only the floor.
    """
    cells, counts = np.unique(np.column_stack([judge, people]), axis=0, return_counts=True)
    shares = counts / counts.sum()
    first, second = (np.sign(np.subtract.outer(side, side)) for side in cells.T)
    untied = np.array([abs(first) @ shares, abs(second) @ shares])
    totals = untied @ shares
    influence = 2 * (first * second) @ shares / math.sqrt(totals.prod()) - tau * (1 / totals) @ untied
    return max(float(shares @ influence**2) / (1 - tau**2) ** 2, 0.437)

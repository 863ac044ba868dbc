"""A change in a mean, how sure it is, and how many works it would take to be sure."""

import math
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Any, TypeVar

import numpy as np

ALPHA = 0.05
POWER = 0.8
FEWEST = 6
"""With five pairs, even a clean sweep happens by chance more than 5% of the time."""
FEWEST_MOVED = 5
"""With whole scores, t takes four rises among ties for a win. Chance gives such a sweep one time in eight."""
SMALLEST_OF_INTEREST = 1 / 40
"""As a share of the scale: 0.1 from 1 to 5."""
K = TypeVar("K")


@dataclass(frozen=True)
class Interval:
    """After minus before, with its 95% interval. A figure that the works cannot give is None."""

    n: int = 0
    """Pairs. Without pairs, the works of the smaller side."""
    before: float | None = None
    after: float | None = None
    low: float | None = None
    high: float | None = None
    p: float = 1.0
    spread: float = 0.0
    """The standard deviation of one difference."""
    direction: int = 0
    """1 or -1 once `decide` has found the change to be more than chance."""
    sizes: tuple[int, int] | None = None
    """The works on each side, if they were not paired."""

    @property
    def delta(self) -> float | None:
        return None if self.before is None or self.after is None else round(self.after - self.before, 12)


def paired(before: Any, after: Any) -> Interval:
    """Student's paired t interval. A percentile bootstrap names false winners in small samples."""
    from scipy import stats

    before, after = np.asarray(before, dtype=float), np.asarray(after, dtype=float)
    both = ~np.isnan(before + after)
    before, after = before[both], after[both]
    if not both.any():
        return Interval()
    found = Interval(len(before), float(before.mean()), float(after.mean()))
    if found.n < 2:
        return found
    found = _tested(found, float(np.std(after - before, ddof=1)), lambda: stats.ttest_rel(after, before))
    return found if np.count_nonzero((after - before).round(9)) >= FEWEST_MOVED else replace(found, p=1.0)


def welch(before: Any, after: Any) -> Interval:
    """Welch's interval, for works that cannot be paired."""
    from scipy import stats

    old, new = (side[~np.isnan(side)] for side in (np.asarray(x, dtype=float) for x in (before, after)))
    sizes = len(old), len(new)
    if not min(sizes):
        return Interval(sizes=sizes)
    found = Interval(min(sizes), float(old.mean()), float(new.mean()), sizes=sizes)
    if found.n < 2:
        return found
    spread = math.sqrt(old.var(ddof=1) + new.var(ddof=1))
    return _tested(found, spread, lambda: stats.ttest_ind(new, old, equal_var=False))


def chance_of_rise(before: tuple[int, int], after: tuple[int, int]) -> float:
    """Fisher's exact test, one-sided, of two shares that are each given as a part and its whole."""
    from scipy import stats

    counts = [[part, whole - part] for part, whole in (after, before)]
    return float(stats.fisher_exact(counts, alternative="greater").pvalue)


def beyond_chance(p_values: Mapping[K, float], alpha: float) -> list[K]:
    """Those that pass Holm's (1979) step-down test. The chance that any does wrongly is at most `alpha`."""
    passed: list[K] = []
    for key in sorted(p_values, key=p_values.__getitem__):
        if p_values[key] >= alpha / (len(p_values) - len(passed)):
            break
        passed.append(key)
    return passed


def decide(family: Mapping[K, Interval], alpha: float = ALPHA) -> dict[K, Interval]:
    """Give a direction to the changes that are beyond chance."""
    testable = {key: change.p for key, change in family.items() if change.n >= FEWEST}
    return dict(family) | {
        key: replace(family[key], direction=int(np.sign(family[key].delta or 0)))
        for key in beyond_chance(testable, alpha)
    }


def works_needed(change: Interval, span: float, alpha: float = ALPHA) -> tuple[int, float] | None:
    """About how many works a side would show a change four times in five, and the size of that change.

    The size is the observed one, unless that is next to nothing on a scale as wide as `span`.
    None if the works are too few to go by, or show no spread.
    This is the normal approximation with Guenther's (1981) correction for the t test.
    """
    if change.n < FEWEST or not change.spread or change.low is None or change.high is None:
        return None
    size = max(abs(change.delta or 0), min(SMALLEST_OF_INTEREST * span, (change.high - change.low) / 2))
    critical, power = (NormalDist().inv_cdf(share) for share in (1 - alpha / 2, POWER))
    needed = math.ceil(((critical + power) * change.spread / size) ** 2 + critical**2 / 2)
    step = 10 ** max(len(str(needed)) - 2, 0)  # two digits are all that such an estimate has
    return max(math.ceil(needed / step) * step, change.n + 1), size


def _tested(found: Interval, spread: float, test: Any) -> Interval:
    if spread < 1e-9:  # every work moved alike, and t would be a division by zero
        return replace(found, low=found.delta, high=found.delta, p=0.0 if found.delta else 1.0)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Precision loss")  # one side of Welch's test may be constant
        result = test()
    low, high = result.confidence_interval(1 - ALPHA)
    return replace(found, low=float(low), high=float(high), p=float(result.pvalue), spread=spread)

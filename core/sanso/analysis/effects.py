"""Two judges, or two wordings, against the same people: which of them agrees better."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import NormalDist
from typing import Any, Literal, TypeAlias

import numpy as np

from sanso.analysis.agreement import Agreement
from sanso.analysis.agreement_statistics import FEWEST_FOR_INTERVAL, Statistic
from sanso.domain.rubric import Rubric

Standing: TypeAlias = Literal["better", "as_good", "worse", "unclear"]

MARGIN = 0.1
"""A judge is as good as another if it is surely no further behind than this, in kappa."""
FEWEST_FOR_AS_GOOD = 20
"""Two different judges may well say the same of fewer works, and the interval then has no width."""
FEWEST_TO_DIFFER = 5
"""If the two differ on fewer works, chance alone lets one win them all more than 5% of the time."""
_DRAWS = 2000
_USUAL_SPREAD = 1.0
"""Of one work's part in a gain, between Yes/No judges that differ on a quarter of the works."""


@dataclass(frozen=True, eq=False)
class Effect:
    """Agreement on one criterion under two judges, on the works that both have scored."""

    before: Agreement
    after: Agreement

    @classmethod
    def between(cls, before: Agreement, after: Agreement) -> "Effect":
        order = {work: index for index, work in enumerate(sorted(before.works & after.works))}
        old, new = (
            Agreement(a.target, a.wording, sorted(a.on(order).rated, key=lambda pair: order[pair.work]))
            for a in (before, after)
        )
        return cls(old, new)

    def on(self, works: Collection[str]) -> "Effect":
        return Effect(self.before.on(works), self.after.on(works))

    def without(self, works: Collection[str]) -> "Effect":
        return Effect(self.before.without(works), self.after.without(works))

    @property
    def n(self) -> int:
        return self.after.n

    @property
    def moved(self) -> int:
        """On how many works the two differ."""
        return int(np.count_nonzero(self.before.points[0] != self.after.points[0]))

    @property
    def kappas(self) -> tuple[float, float]:
        """Before and after. It takes at least one work."""
        return merit(self.before)[0], merit(self.after)[0]

    @cached_property
    def gain(self) -> Statistic:
        """In kappa, with the 95% interval of a paired bootstrap over works."""
        from scipy.stats import t

        if not self.n:
            return Statistic(None)
        (old, people), (new, _people) = self.before.points, self.after.points
        kinds, counts = np.unique(np.column_stack([old, new, people]), axis=0, return_counts=True)
        shares, ordered = counts / self.n, self.after.scale.is_ordered

        def gains(weights: Any) -> Any:
            first, second = (_kappas(kinds[:, side], kinds[:, 2], weights, ordered) for side in (0, 1))
            return np.round(second - first, 9)

        value = float(gains(shares[None])[0])
        if self.n < FEWEST_FOR_INTERVAL:
            return Statistic(value)
        draws = gains(np.random.default_rng(0).multinomial(self.n, shares, _DRAWS) / self.n)
        # Plain percentiles are too narrow with few works. These are expanded, after Hesterberg (2015).
        tail = NormalDist().cdf(-math.sqrt(self.n / (self.n - 1)) * t.ppf(0.975, self.n - 1))
        low, high = map(float, np.quantile(draws, [tail, 1 - tail]))
        if self.moved < FEWEST_TO_DIFFER:
            low, high = min(low, 0.0), max(high, 0.0)
        return Statistic(value, low, high)

    @property
    def verdict(self) -> Standing:
        """Of a new wording: `better`, `worse` or `unclear`."""
        _value, low, high, _reason = self.gain
        if low is None or high is None:
            return "unclear"
        return "better" if low > 0 else "worse" if high < 0 else "unclear"

    @property
    def standing(self) -> Standing:
        """Of another judge, for which `as_good` may be enough."""
        close = self.gain.low is not None and self.gain.low > -MARGIN and self.n >= FEWEST_FOR_AS_GOOD
        return "as_good" if self.verdict == "unclear" and close and not self.is_one_sided else self.verdict

    @property
    def is_one_sided(self) -> bool:
        """If people gave nearly every work one rating, even a good judge has a kappa near 0."""
        commonest = np.bincount(self.after.points[1]).max(initial=0)
        return bool(self.moved and self.n - commonest < FEWEST_TO_DIFFER and self.n >= FEWEST_FOR_AS_GOOD)

    def more_works(self, *, margin: float = 0, share: float = 1) -> int | None:
        """About how many more would settle it four times in five, if the gain stays as it is.

        With a `margin`, being no further behind than that settles it too. `share` of new works would count.
        None without a work to go by.
        """
        value, low, high, _reason = self.gain
        if value is None:
            return None
        # A gain of next to nothing would take any number, so the smallest that matters stands in for it.
        distance = max(abs(value), value + margin, MARGIN / 2 if margin else MARGIN)
        critical, power = NormalDist().inv_cdf(0.975), NormalDist().inv_cdf(0.8)
        if low is not None and high is not None and low < high:
            spread = math.sqrt(self.n) * (high - low) / 2 / critical
        elif margin and not self.moved:  # two that go on saying the same only lack the fewest works
            spread = 0
        else:
            spread = _USUAL_SPREAD
        fewest = FEWEST_FOR_AS_GOOD if margin else FEWEST_FOR_INTERVAL
        needed = max(((critical + power) * spread / distance) ** 2, fewest)
        return _roughly(max(needed - self.n, 10) / share)


def effects(
    before: Mapping[str, Agreement], after: Mapping[str, Agreement], rubric: Rubric
) -> dict[str, Effect]:
    """For what both sides rate on one scale, under its name in `rubric`, which is that of `after`."""
    earlier = {rubric.current_name(name) or name: agreement for name, agreement in before.items()}
    return {
        name: Effect.between(earlier[name], new)
        for name, new in after.items()
        if name in earlier and earlier[name].scale == new.scale
    }


def merit(agreement: Agreement) -> tuple[float, float]:
    """Wordings are ranked by kappa, which always giving the commonest score cannot earn, then the gap."""
    judge, people = agreement.points
    kappa = _kappas(judge, people, np.full((1, agreement.n), 1 / agreement.n), agreement.scale.is_ordered)
    return round(float(kappa[0]), 9), -round(agreement.mean_gap or 0, 9)


def _roughly(count: float) -> int:
    """Upwards to the two digits that an estimate has, and to tens at least."""
    step = 10 ** max(len(str(math.ceil(count))) - 2, 1)
    return int(math.ceil(count / step) * step)


def _kappas(judge: Any, people: Any, weights: Any, ordered: bool) -> Any:
    """Kappa under each row of weights at once, which no library offers. No miss at all counts as 1."""
    used = np.union1d(judge, people)
    apart = np.subtract.outer(used, used)
    cost = apart**2.0 if ordered else (apart != 0) * 1.0
    first, second = (np.equal.outer(side, used) * 1.0 for side in (judge, people))
    observed = weights @ ((first @ cost) * second).sum(axis=1)
    by_chance = ((weights @ first @ cost) * (weights @ second)).sum(axis=1)
    return 1 - np.divide(observed, by_chance, out=np.zeros_like(observed), where=by_chance > 0)

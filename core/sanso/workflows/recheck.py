"""Real or noise: asking again for the scores that an edit moved."""

from functools import cached_property

import pandas as pd

from sanso.analysis.shifts import Sides
from sanso.judging.variants import varied_plan
from sanso.llm.batch import Estimate
from sanso.workflows.preview import Preview

FRESH_CALLS = 5


class Recheck(Preview):
    """Fresh calls under both wordings, for the scores that `moved` (rows of `shifts.moved`) and no others."""

    def __init__(self, before: Preview, after: Preview, moved: pd.DataFrame) -> None:
        keys = set(moved["work"])
        works = [work for work in after.plan.works if work.key in keys]
        super().__init__(after.plan.judge, works, after.provider, only={})
        self._earlier, self.plan = (
            varied_plan(
                side.plan.judge,
                works,
                after.provider.identity,
                dict.fromkeys(zip(moved["work"], names, strict=True), range(1, 1 + FRESH_CALLS)),
            )
            for side, names in ((before, moved["was"]), (after, moved["criterion"]))
        )
        self.requests = self._earlier.requests | self.plan.requests

    @property
    def sides(self) -> Sides:
        """The fresh verdicts alone, before and after."""
        return self._results_of(self._earlier), self.results


class RecheckOffer:
    """Planning takes ten prompts for each score, so until it has begun, the first score stands for all."""

    def __init__(self, before: Preview, after: Preview, moved: pd.DataFrame) -> None:
        self._sides, self._moved = (before, after), moved
        self._first = Recheck(before, after, moved.head(1))

    @cached_property
    def whole(self) -> Recheck:
        return Recheck(*self._sides, self._moved)

    @property
    def begun(self) -> Recheck | None:
        return self.whole if self._first.outcomes else None

    @property
    def estimate(self) -> Estimate:
        return self.begun.estimate if self.begun else self._first.estimate.times(len(self._moved))

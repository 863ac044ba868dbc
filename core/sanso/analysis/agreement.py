"""A judge's scores against people's ratings, criterion by criterion. The unit is the work."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from sanso.analysis import agreement_statistics as statistics
from sanso.analysis.agreement_statistics import Statistic, undefined
from sanso.base.i18n import _
from sanso.domain.ratings import Audit, Rating, criterion_named, wording_of
from sanso.domain.results import Results
from sanso.domain.rubric import Layer, Rubric
from sanso.domain.verdicts import SCALE
from sanso.domain.works import loose

STATISTICS = ("exact", "within_one", "bias", "kappa", "kendall", "spearman", "rater_alpha")


class Placed(NamedTuple):
    """Ratings under one rubric's names and scales."""

    ratings: dict[str, dict[str, list[Rating]]]
    """By criterion, then work: each rater's latest."""
    unused: Counter[str]
    """How many fit no criterion or are off its scale, by the name that they were given under."""

    @property
    def works(self) -> set[str]:
        return {work for by_work in self.ratings.values() for work in by_work}


class RatedWork(NamedTuple):
    """One work on one criterion. Yes is 1 and No is 0."""

    work: str
    criterion: str
    judge: float
    people: float
    ratings: list[Rating]


def place(ratings: Iterable[Rating], rubric: Rubric) -> Placed:
    name_of = cache(lambda *names: criterion_named(rubric, *names))
    latest: dict[tuple[str, str], dict[str, Rating]] = defaultdict(dict)
    unused: Counter[str] = Counter()
    for rating in sorted(ratings, key=lambda rating: rating.time):
        name = name_of(rating.criterion, *rating.formerly)
        value = rubric.scales[name].read(rating.value, fractional=True) if name in rubric.criteria else None
        if name is None or value is None:
            unused[rating.criterion] += 1
        else:
            latest[name, rating.work][loose(rating.rater)] = rating._replace(criterion=name, value=value)
    placed: dict[str, dict[str, list[Rating]]] = {name: {} for name in rubric.criteria}
    for (name, work), by_rater in latest.items():
        placed[name][work] = list(by_rater.values())
    return Placed({name: by_work for name, by_work in placed.items() if by_work}, unused)


def number_of(rating: Rating) -> float:
    """A placed rating as a number."""
    return float(rating.value == "yes") if isinstance(rating.value, str) else float(rating.value)


@dataclass(frozen=True, eq=False)
class Agreement:
    """On one criterion. Each statistic is computed when it is first asked for."""

    criterion: str
    layer: Layer
    wording: str
    pairs: list[RatedWork]

    def on(self, works: Collection[str]) -> "Agreement":
        return replace(self, pairs=[pair for pair in self.pairs if pair.work in works])

    def without(self, works: Collection[str]) -> "Agreement":
        return replace(self, pairs=[pair for pair in self.pairs if pair.work not in works])

    @property
    def n(self) -> int:
        return len(self.pairs)

    @property
    def yes_no(self) -> bool:
        return self.layer == "requirement"

    @property
    def scale(self) -> tuple[int, ...]:
        return (0, 1) if self.yes_no else SCALE

    @property
    def reworded(self) -> int:
        """How many of the ratings were given under another wording."""
        return sum(rating.wording not in ("", self.wording) for pair in self.pairs for rating in pair.ratings)

    @property
    def mean_gap(self) -> float:
        """How far the judge is from people on average, in either direction."""
        return fmean(abs(pair.judge - pair.people) for pair in self.pairs)

    @cached_property
    def confusion(self) -> Any:
        return statistics.confusion(*self._points, self.scale)

    @property
    def false_passes(self) -> tuple[int, int]:
        """The judge said Yes to this many, of so many works that people failed."""
        return int(self.confusion[0, 1]), int(self.confusion[0].sum())

    @property
    def false_fails(self) -> tuple[int, int]:
        """The judge said No to this many, of so many works that people passed."""
        return int(self.confusion[1, 0]), int(self.confusion[1].sum())

    def statistic(self, name: str) -> Statistic:
        """One of `STATISTICS`."""
        if name not in self._known:
            self._known[name] = (
                self._compute(name) if self.pairs else undefined(_("No work has both scores."))
            )
        return self._known[name]

    def to_data(self) -> dict[str, Any]:
        found = {name: self.statistic(name) for name in STATISTICS}
        data = {
            "layer": self.layer,
            "n": self.n,
            **{name: statistic.value for name, statistic in found.items()},
            "intervals": {name: [s.low, s.high] for name, s in found.items() if s.low is not None},
            "undefined": {name: s.reason for name, s in found.items() if s.value is None},
            "reworded": self.reworded,
        }
        if self.yes_no and self.pairs:
            data |= {"false_passes": self.false_passes[0], "false_fails": self.false_fails[0]}
        return data

    def _compute(self, name: str) -> Statistic:
        judge, people = self._points
        match name:
            case "exact":
                return statistics.share(judge == people)
            case "within_one" if self.yes_no:
                return undefined(_("Yes/No has no near miss."))
            case "within_one":
                return statistics.share(abs(judge - people) <= 1)
            case "bias":
                return statistics.bias(*self._means)
            case "kappa":
                return statistics.kappa(judge, people, self.scale)
            case "kendall" | "spearman":
                return statistics.rank_correlation(*self._means, name)
        units = [list(map(number_of, pair.ratings)) for pair in self.pairs]
        return statistics.rater_alpha(units, "nominal" if self.yes_no else "ordinal")

    @cached_property
    def _known(self) -> dict[str, Statistic]:
        return {}

    @cached_property
    def _means(self) -> tuple[Any, Any]:
        return np.array([pair.judge for pair in self.pairs]), np.array([pair.people for pair in self.pairs])

    @cached_property
    def _points(self) -> tuple[Any, Any]:
        """A mean counts at the nearest point, .5 upwards, as in a distribution."""
        judge, people = (np.floor(means + 0.5).astype(int) for means in self._means)
        return judge, people


def agreements(results: Results, placed: Placed) -> dict[str, Agreement]:
    """For each rated criterion, over the counted works that have both a score and a rating."""
    rubric, found = results.rubric, {}
    for name, by_work in placed.ratings.items():
        layer, pairs = rubric.layers[name], []
        scores = results.grids[layer][name].dropna().to_dict()
        for key in results.counted:
            if key in scores and key in by_work:
                judge, people = scores[key], fmean(map(number_of, by_work[key]))
                if layer == "requirement":  # a Yes takes every repeat, as on Scores, and most of the raters
                    judge, people = float(judge == 1), float(people > 0.5)
                # Rounded so that equal means tie in a rank correlation.
                pairs.append(RatedWork(key, name, round(judge, 9), round(people, 9), by_work[key]))
        found[name] = Agreement(name, layer, wording_of(rubric, name), pairs)
    return found


def disagreements(found: Iterable[Agreement]) -> list[RatedWork]:
    """The largest first, as a share of the scale: Yes against No is as far apart as 1 and 5."""
    gaps = [
        (abs(pair.judge - pair.people) / (len(agreement.scale) - 1), pair)
        for agreement in found
        for pair in agreement.pairs
        if abs(pair.judge - pair.people) >= 0.5
    ]
    return [pair for _gap, pair in sorted(gaps, key=lambda item: -item[0])]


def audit_tally(audits: Iterable[Audit], rubric: Rubric) -> dict[tuple[str, str], Counter[str]]:
    """Findings by criterion and rubric version, in the order in which they were first audited."""
    tally: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for audit in sorted(audits, key=lambda audit: audit.time):
        tally[rubric.current_name(audit.criterion) or audit.criterion, audit.rubric][audit.finding] += 1
    return dict(sorted(tally.items(), key=lambda item: item[0][0]))

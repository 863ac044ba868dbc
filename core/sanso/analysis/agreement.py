"""A judge's scores against people's ratings, criterion by criterion. The unit is the work."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import fmean, multimode
from typing import Any, NamedTuple

import numpy as np

from sanso.analysis import agreement_statistics as statistics
from sanso.analysis.agreement_statistics import Statistic, undefined
from sanso.base.i18n import _
from sanso.domain.links import Placed, Target, targets
from sanso.domain.ratings import Audit, Rating, wording_of
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.scale import YES_NO, Scale

STATISTICS = ("exact", "within_one", "bias", "kappa", "kendall", "spearman", "rater_alpha")
_NEED_DISTANCE = ("within_one", "bias", "kendall", "spearman")


class RatedWork(NamedTuple):
    """One work on one criterion. Yes is 1 and No is 0. A side that has not decided is NaN."""

    work: str
    criterion: str
    judge: float
    people: float
    ratings: list[Rating]


def has_distance(scale: Scale) -> bool:
    """Whether a miss can be near or far."""
    return scale.is_ordered and scale != YES_NO


def people_score(ratings: Iterable[Rating], scale: Scale) -> float:
    """The raters' mean. On Yes/No and unordered labels it is their commonest answer, and NaN for a tie."""
    scores = [scale.score(rating.value) for rating in ratings]
    if has_distance(scale):
        return round(fmean(scores), 9)  # so that equal means tie in a rank correlation
    commonest = multimode(scores)
    return commonest[0] if len(commonest) == 1 else np.nan


def judge_scores(results: Results, target: Target) -> dict[str, float]:
    """For each counted work that the target applies to. NaN where the judge has not decided."""
    columns = list(target.columns)
    if target.layer == "requirement":  # as on Scores: one No fails, and a pass takes every verdict
        outcomes = results.outcomes.loc[results.counted, columns]
        outcomes = outcomes[(outcomes != "skipped").any(axis=1)]
        failed, undecided = ((outcomes == outcome).any(axis=1) for outcome in ("fail", "undecided"))
        scores = np.select([failed, undecided], [0, np.nan], 1)
        return dict(zip(outcomes.index, scores.tolist(), strict=True))
    verdicts = results.verdicts
    skipped = set(
        verdicts.loc[(verdicts["status"] == "skipped") & (verdicts["criterion"] == target.name), "work"]
    )
    means = results.grids[target.layer][target.name].round(9).to_dict()
    return {key: means[key] for key in results.counted if key not in skipped}


@dataclass(frozen=True, eq=False)
class Agreement:
    """On one criterion. Each statistic is computed when it is first asked for."""

    target: Target
    wording: str = ""
    rated: list[RatedWork] = field(default_factory=list)

    def on(self, works: Collection[str]) -> "Agreement":
        return self._where(lambda work: work in works)

    def without(self, works: Collection[str]) -> "Agreement":
        return self._where(lambda work: work not in works)

    @cached_property
    def judged(self) -> list[RatedWork]:
        return [pair for pair in self.rated if not math.isnan(pair.judge)]

    @cached_property
    def pairs(self) -> list[RatedWork]:
        """The works on which both sides have decided. Every figure is over these."""
        return [pair for pair in self.judged if not math.isnan(pair.people)]

    @property
    def works(self) -> set[str]:
        return {pair.work for pair in self.pairs}

    @property
    def n(self) -> int:
        return len(self.pairs)

    @property
    def undecided(self) -> int:
        """Rated works whose verdict failed, or is yet to come."""
        return len(self.rated) - len(self.judged)

    @property
    def ties(self) -> int:
        """Judged works on which the raters are split evenly."""
        return len(self.judged) - self.n

    @property
    def scale(self) -> Scale:
        return self.target.scale

    @property
    def yes_no(self) -> bool:
        return self.scale == YES_NO

    @property
    def reworded(self) -> int:
        """How many of the ratings were given under another wording."""
        return sum(rating.wording not in ("", self.wording) for pair in self.pairs for rating in pair.ratings)

    def gap(self, pair: RatedWork) -> float:
        """How far the judge is from people, in either direction. Two different labels are 1 apart."""
        return abs(pair.judge - pair.people) if self.scale.is_ordered else float(pair.judge != pair.people)

    def differs(self, pair: RatedWork) -> bool:
        """By half a step or more."""
        return round(self.gap(pair) * (len(self.scale.points) - 1) / self.scale.span, 9) >= 0.5

    @property
    def mean_gap(self) -> float | None:
        return fmean(map(self.gap, self.pairs)) if self.pairs else None

    @property
    def false_passes(self) -> tuple[int, int]:
        """The judge said Yes to this many, of so many works that people failed."""
        return self._misses(people=0)

    @property
    def false_fails(self) -> tuple[int, int]:
        """The judge said No to this many, of so many works that people passed."""
        return self._misses(people=1)

    @cached_property
    def points(self) -> tuple[Any, Any]:
        """The judge's and people's places on the scale. A mean counts at the nearest point, .5 upwards."""
        judge, people = (self.scale.position(means).astype(int) for means in self._means)
        return judge, people

    def statistic(self, name: str) -> Statistic:
        """One of `STATISTICS`."""
        if name not in self._known:
            self._known[name] = self._compute(name)
        return self._known[name]

    def to_data(self) -> dict[str, Any]:
        found = {name: self.statistic(name) for name in STATISTICS}
        data = {
            "layer": self.target.layer,
            "n": self.n,
            "ties": self.ties,
            "undecided": self.undecided,
            **{name: statistic.value for name, statistic in found.items()},
            "mean_gap": self.mean_gap,
            "intervals": {name: [s.low, s.high] for name, s in found.items() if s.low is not None},
            "undefined": {name: s.reason for name, s in found.items() if s.value is None},
            "reworded": self.reworded,
        }
        if self.yes_no and self.pairs:
            data |= {"false_passes": self.false_passes[0], "false_fails": self.false_fails[0]}
        return data

    def _compute(self, name: str) -> Statistic:
        if name == "rater_alpha":  # ties are where raters differ most, so they count here
            units = [[self.scale.score(rating.value) for rating in pair.ratings] for pair in self.judged]
            return statistics.rater_alpha(units, "ordinal" if has_distance(self.scale) else "nominal")
        if not self.pairs:
            return undefined(
                _("The raters are tied on every work.") if self.ties else _("No work has both scores.")
            )
        if name in _NEED_DISTANCE and not self.scale.is_ordered:
            return undefined(_("These labels have no order."))
        judge, people = self.points
        match name:
            case "exact":
                return statistics.share(judge == people)
            case "within_one" if len(self.scale.points) == 2:
                return undefined(_("A scale of two values has no near miss."))
            case "within_one":
                return statistics.share(abs(judge - people) <= 1)
            case "bias":
                return statistics.bias(*self._means)
            case "kappa":
                weights: Any = "quadratic" if self.scale.is_ordered else None
                return statistics.kappa(judge, people, range(len(self.scale.points)), weights)
        return statistics.rank_correlation(*self._means, "kendall" if name == "kendall" else "spearman")

    def _misses(self, people: int) -> tuple[int, int]:
        said = [pair.judge for pair in self.pairs if pair.people == people]
        return len(said) - said.count(people), len(said)

    def _where(self, keep: Callable[[str], bool]) -> "Agreement":
        return replace(self, rated=[pair for pair in self.rated if keep(pair.work)])

    @cached_property
    def _known(self) -> dict[str, Statistic]:
        return {}

    @cached_property
    def _means(self) -> tuple[Any, Any]:
        return np.array([pair.judge for pair in self.pairs]), np.array([pair.people for pair in self.pairs])


def agreements(results: Results, placed: Placed) -> dict[str, Agreement]:
    """For each rated target, over the counted works that it applies to."""
    rubric, found = results.rubric, {}
    for name, target in targets(rubric).items():
        if by_work := placed.ratings.get(name):
            rated = [
                RatedWork(key, name, score, people_score(by_work[key], target.scale), by_work[key])
                for key, score in judge_scores(results, target).items()
                if key in by_work
            ]
            found[name] = Agreement(
                target, wording_of(rubric, name) if name in rubric.criteria else "", rated
            )
    return found


def disagreements(found: Iterable[Agreement]) -> list[RatedWork]:
    """The largest first, as a share of the scale: Yes against No is as far apart as a range's two ends."""
    gaps = [
        (agreement.gap(pair) / (agreement.scale.span if agreement.scale.is_ordered else 1), pair)
        for agreement in found
        for pair in agreement.pairs
        if agreement.differs(pair)
    ]
    return [pair for _gap, pair in sorted(gaps, key=lambda item: -item[0])]


def audit_tally(audits: Iterable[Audit], rubric: Rubric) -> dict[tuple[str, str], Counter[str]]:
    """Findings by criterion and rubric version, in the order in which they were first audited."""
    tally: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for audit in sorted(audits, key=lambda audit: audit.time):
        tally[rubric.current_name(audit.criterion) or audit.criterion, audit.rubric][audit.finding] += 1
    return dict(sorted(tally.items(), key=lambda item: item[0][0]))

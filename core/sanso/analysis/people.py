"""What people would have said of a whole run, from a random sample that they rated and the judge's scores."""

import math
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from sanso.analysis.agreement import Agreement, judge_scores, people_score
from sanso.analysis.agreement_statistics import FEWEST_FOR_INTERVAL
from sanso.domain.ratings import RATE_ORDER, Rating, rating_order, tuned_on
from sanso.domain.results import Results
from sanso.domain.scale import Scale

_UNSEEN_MISSES = 3


class PeopleEstimate(NamedTuple):
    """A mean, or for Yes/No a pass rate, with its 95% interval."""

    value: float
    low: float
    high: float
    n: int
    """The works of the sample."""
    works: int
    """The works that it is an estimate for."""
    judge: float
    """The judge's own figure, over those of them that it decided."""


def estimate_people(results: Results, agreement: Agreement, run_id: str) -> PeopleEstimate | None:
    """None without a random sample of ten works, or on labels that have no mean."""
    marks = {rating.sample for pair in agreement.rated for rating in pair.ratings}
    if not (agreement.scale.is_ordered and agreement.judged and marks & {RATE_ORDER, run_id}):
        return None
    scores = judge_scores(results, agreement.target)
    sample = _random_sample(results, agreement, list(scores), run_id)
    if len(sample) < FEWEST_FOR_INTERVAL:
        return None
    judge = np.array(list(scores.values()))
    mean = float(np.nanmean(judge))
    # A failed verdict tells nothing about its work, so the work stays in and gets the mean.
    judged = np.nan_to_num([scores[key] for key in sample], nan=mean)
    # Raters who are split on a Yes/No count as half a pass.
    people = np.nan_to_num([people_score(ratings, agreement.scale) for ratings in sample.values()], nan=0.5)
    value, low, high = prediction_powered(people, judged, mean, len(judge), agreement.scale)
    return PeopleEstimate(value, low, high, len(sample), len(judge), mean)


def prediction_powered(
    people: Any, judge: Any, judge_mean: float, works: int, scale: Scale
) -> tuple[float, float, float]:
    """PPI++ (Angelopoulos, Duchi and Zrnic 2023) for the mean of these very `works`, of which some are rated.

    The sample's mean is moved by how far the judge finds the sample from the whole, times a weight that is
    fitted to the sample. A useless judge gets a weight near 0, which leaves the ratings' own interval.
    """
    from scipy.stats import t

    n = len(people)
    weight = (
        float(np.clip(np.cov(people, judge)[0, 1] / judge.var(ddof=1), 0, 1)) if np.ptp(judge) > 1e-9 else 0.0
    )
    value = people.mean() + weight * (judge_mean - judge.mean())
    squares = n * np.var(people - weight * judge)
    # A sample with no miss does not prove that there is none, so the spread is at least that of a few.
    miss = scale.span / min(len(scale.points) - 1, 4)
    squares = math.hypot(squares, _UNSEEN_MISSES * miss**2)
    margin = t.ppf(0.975, n - 2) * math.sqrt((1 - n / works) * squares / (n - 2) / n)
    value, low, high = np.clip([value, value - margin, value + margin], scale.low, scale.high).tolist()
    return value, low, high


def _random_sample(
    results: Results, agreement: Agreement, keys: list[str], run_id: str
) -> dict[str, list[Rating]]:
    """The unbroken start of Rate's order, and what was imported as a sample of this run."""
    said = {pair.work: pair.ratings for pair in agreement.rated}

    def marked(key: str, *marks: str) -> list[Rating]:
        return [rating for rating in said.get(key, ()) if rating.sample in marks]

    order = (work.key for work in rating_order(results.by_key[key] for key in keys))
    drawn = {
        *takewhile(lambda key: marked(key, RATE_ORDER, run_id), order),
        *(key for key in said if marked(key, run_id)),
    }
    # The judge is closer to people on the works that it was fitted to than on the rest.
    drawn -= tuned_on(results.rubric, (results.by_key[key] for key in drawn))
    return {key: marked(key, RATE_ORDER, run_id) for key in said if key in drawn}

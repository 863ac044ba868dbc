"""What people would have said of a whole run."""

from dataclasses import replace

import numpy as np
import pytest

from sanso.analysis.calibration import Calibration
from sanso.analysis.people import prediction_powered
from sanso.domain.links import place
from sanso.domain.ratings import RATE_ORDER, Rating, rating_order, with_tuned_on
from sanso.domain.scale import ONE_TO_FIVE, YES_NO
from tests.support.rated import RUBRIC, results_of

RESULTS = results_of("clear", [2 + i % 4 for i in range(200)])
ORDER = rating_order(RESULTS.works)


def estimate(works, sample, results=RESULTS):
    """People give one point less than the judge."""
    ratings = [Rating(work.key, "Ann", "clear", 1 + int(work.id[1:]) % 4, sample=sample) for work in works]
    return Calibration(results, place(ratings, RUBRIC), [], frozenset(), "run").to_data()["criteria"][
        "clear"
    ]["people"]


def draws(people, judge, scale, n=60):
    """How often the interval holds the truth, and its width as a share of that of the ratings alone."""
    random, found = np.random.default_rng(0), []
    for _draw in range(600):
        rated = random.choice(len(people), n, replace=False)
        _value, low, high = prediction_powered(people[rated], judge[rated], judge.mean(), len(people), scale)
        found.append(
            (low <= people.mean() <= high, (high - low) / (4 * people[rated].std(ddof=1) / n**0.5 or 1))
        )
    return np.mean(found, axis=0)


def test_a_biased_judge_gives_peoples_mean():
    found = estimate(ORDER[:30], RATE_ORDER)
    assert (found["value"], found["judge"], found["n"], found["works"]) == (pytest.approx(2.5), 3.5, 30, 200)
    assert 2.3 < found["low"] < 2.5 < found["high"] < 2.7


def test_only_a_random_sample_counts():
    assert estimate(ORDER[:12] + ORDER[13:40], RATE_ORDER)["n"] == 12
    assert estimate(ORDER[1:40], RATE_ORDER) is None
    assert estimate(ORDER[:40], "") is None
    assert estimate(ORDER[50:90], "another run") is None
    assert estimate(ORDER[50:90], "run")["n"] == 40


def test_works_that_a_rewrite_saw_do_not_count():
    tuned = replace(RESULTS, rubric=with_tuned_on(RUBRIC, ORDER[5:20]))
    assert estimate(ORDER[:30], RATE_ORDER, tuned)["n"] == 15


def test_a_run_that_is_rated_whole_has_no_doubt():
    found = estimate(ORDER, "run")
    assert found["low"] == found["high"] == pytest.approx(2.5)


def test_a_good_judge_narrows_the_interval_and_a_useless_one_does_not_widen_it():
    random = np.random.default_rng(1)
    merit = random.normal(3, 0.9, 1000)
    people, good = (np.clip(np.round(merit + random.normal(shift, 0.5, 1000)), 1, 5) for shift in (0, 0.7))
    holds, width = draws(people, good, ONE_TO_FIVE)
    assert 0.93 < holds < 0.98 and width < 0.8
    holds, width = draws(people, random.permutation(good), ONE_TO_FIVE)
    assert 0.93 < holds < 0.98 and 0.93 < width < 1.03


def test_a_sample_without_a_miss_does_not_prove_a_judge_perfect():
    people = np.array([0.0] * 300 + [1.0] * 700)
    holds, _width = draws(people, np.array([0.0] * 270 + [1.0] * 730), YES_NO)
    assert holds > 0.93

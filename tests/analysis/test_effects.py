"""Whether one judge agrees better with people than another, in seeded simulations."""

import numpy as np
import pytest

from sanso.analysis.agreement import Agreement, RatedWork
from sanso.analysis.effects import MARGIN, Effect
from sanso.domain.links import targets
from tests.support.rated import RUBRIC


def effect(name, before, after, people):
    def side(judge):
        pairs = enumerate(zip(judge, people, strict=True))
        return Agreement(
            targets(RUBRIC)[name], "", [RatedWork(f"w{i}", name, *pair, []) for i, pair in pairs]
        )

    return Effect.between(side(before), side(after))


def simulated(seed, n, wrong_before, wrong_after, name="safe"):
    random = np.random.default_rng(seed)
    points = RUBRIC.scales[name].points
    people = random.choice(points, n)
    # A judge that is `wrong` on a share of the works guesses on twice that share.
    sides = [
        np.where(random.random(n) < 2 * wrong, random.choice(points, n), people)
        for wrong in (wrong_before, wrong_after)
    ]
    return effect(name, *sides, people)


def rate(standing, *settings, tries=300, **options):
    return np.mean([simulated(seed, *settings, **options).standing == standing for seed in range(tries)])


@pytest.mark.parametrize("name", ["safe", "clear", "tone"])
def test_the_gain_is_the_difference_of_the_two_kappas(name):
    found = simulated(0, 80, 0.3, 0.1, name)
    before, after = (side.statistic("kappa").value for side in (found.before, found.after))
    assert found.kappas == pytest.approx((before, after))
    assert found.gain.low < found.gain.value == pytest.approx(after - before)


@pytest.mark.slow
@pytest.mark.parametrize(("n", "name"), [(10, "safe"), (15, "safe"), (15, "clear"), (50, "safe")])
def test_a_wording_that_changes_nothing_is_seldom_better(n, name):
    assert rate("better", n, 0.25, 0.25, name=name) <= 0.05


@pytest.mark.slow
def test_a_real_gain_is_found_and_a_judge_at_the_margin_is_seldom_as_good():
    assert rate("better", 100, 0.3, 0.1, tries=100) > 0.85
    assert rate("as_good", 100, 0.1, 0.1 + MARGIN / 2) <= 0.05


def test_equal_judges_are_as_good_only_on_enough_works():
    people = [0, 1] * 30
    assert effect("safe", people, people, people).standing == "as_good"
    assert effect("safe", people[:12], people[:12], people[:12]).standing == "unclear"
    assert effect("safe", people, [1] * 60, people).standing == "worse"


def test_a_far_worse_judge_is_not_as_good_because_people_passed_everything():
    assert effect("safe", [0] * 5 + [1] * 25, [0] * 25 + [1] * 5, [1] * 30).standing == "unclear"


def test_four_works_put_right_are_no_proof():
    people = [0, 1] * 30
    assert effect("safe", [1] * 8 + people[8:], people, people).verdict == "unclear"


@pytest.mark.slow
def test_as_many_more_works_as_it_asks_for_usually_settle_it():
    near_the_truth = (
        found for seed in range(99) if abs((found := simulated(seed, 30, 0.3, 0.2)).gain.value - 0.2) < 0.02
    )
    more = next(near_the_truth).more_works()
    assert 0.6 < rate("better", 30 + more, 0.3, 0.2, tries=60) < 0.97


def test_works_too_few_for_an_interval_still_tell_how_many_more_it_takes():
    people = [0, 1] * 4
    gain = effect("safe", [1, 1, *people[2:]], people, people)
    assert (gain.gain.value, gain.verdict) == (0.25, "unclear")
    assert gain.more_works() == 120  # (2.8 / 0.25)² = 126, of which it has 8
    same = effect("safe", people, people, people)
    assert (same.standing, same.more_works(margin=MARGIN)) == ("unclear", 20)
    assert effect("safe", [], [], []).more_works() is None

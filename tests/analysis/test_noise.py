"""Telling an edit's effect from the judge's own variation."""

import numpy as np
import pytest

from sanso.analysis import shifts
from sanso.domain.results import Results
from sanso.domain.rubric.edits import set_value
from tests.support.simulation import RUBRIC, edit_readings, results_of

EDITED = set_value(RUBRIC, ("quality", "scale"), "Be fair.")


def sides(before, after):
    """One work and one criterion, with these repeats."""
    old, new = (results_of(np.array([[scores]])) for scores in (before, after))
    return old, Results(EDITED, new.works, new.verdicts)


def reading(first, fresh=None):
    return shifts.against_noise(shifts.shifts(*first), first, fresh)["reading"].item()


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([2], [5], "unknown"),
        ([2, 2], [3, 3], "unknown"),
        ([2, 2, 2], [3, 3, 3], "real"),
        ([2, 3, 2], [5, 5, 4], "real"),
        ([2, 3, 2], [3, 3, 2], "noise"),
    ],
)
def test_repeats_separate_real_moves_from_noise(before, after, expected):
    assert reading(sides(before, after)) == expected


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [([2] * 3, [4] * 3, "real"), ([3] * 3, [3] * 3, "noise"), ([4] * 3, [2] * 3, "noise")],
)
def test_fresh_calls_alone_decide_and_must_agree_in_direction(before, after, expected):
    assert reading(sides([1], [5]), sides(before, after)) == expected


def test_an_edit_that_does_nothing_is_seldom_called_real_and_a_large_one_is():
    assert (edit_readings(effect=0, tries=20) == "real").mean() < 0.05
    assert (edit_readings(effect=2, tries=10) == "real").mean() > 0.9

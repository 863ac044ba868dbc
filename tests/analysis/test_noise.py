"""Telling the effect of an edit or a probe from the judge's own variation."""

import numpy as np
import pytest

from sanso.analysis import shifts
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import add_criterion, set_value
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from sanso.views.tuning.text import headline
from tests.support.simulation import edit_readings, probe_conclusions

WORKS = [Work(key, "text", {"kind": key}) for key in "abc"]


def rubric_of(layer="quality", text="Is it good?", **more):
    return Rubric.from_data({layer: {"criteria": {"c": {"text": text, **more}}}})


def judged(rubric, **calls):
    """Each criterion's values by work, as a list of repeats. `error` and `skipped` stand for themselves."""
    verdicts = [
        Verdict(work.key, rubric.layers[name], name, repeat, status, value, scale=rubric.scales[name])
        for name, by_work in calls.items()
        for work, values in zip(WORKS, by_work, strict=False)
        for repeat, said in enumerate(values)
        for status, value in [(said, None) if said in ("error", "skipped") else ("ok", said)]
    ]
    return Results(rubric, WORKS, to_frame(verdicts))


def sides(before, after, **criterion):
    old, new = rubric_of(**criterion), rubric_of(text="Be fair.", **criterion)
    return judged(old, c=before), judged(new, c=after)


def reading(first, fresh=None):
    return shifts.against_noise(shifts.shifts(*first), first[1].rubric, fresh)["reading"].item()


def said(before, after):
    return headline(shifts.shifts(before, after), shifts.unmatched(before, after))


def test_repeats_that_agree_do_not_make_a_move_real():
    assert reading(sides([[2, 2, 2]], [[3, 3, 3]])) == "unknown"


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ([2] * 5, [3] * 5, "real"),
        ([2, 3, 2, 2, 2], [5, 5, 4, 4, 4], "real"),
        ([2, 3, 2, 3, 2], [3, 3, 2, 3, 2], "noise"),
        ([3] * 5, [3] * 5, "noise"),
        ([4] * 5, [2] * 5, "noise"),
        ([2, 2, *["error"] * 3], [3, 3, *["error"] * 3], "unknown"),
        (["error"] * 5, ["error"] * 5, "unknown"),
    ],
)
def test_fresh_calls_alone_decide_and_must_agree_in_direction(before, after, expected):
    assert reading(sides([[1]], [[5]]), sides([before], [after])) == expected


@pytest.mark.parametrize(("again", "expected"), [("warm", "real"), ("formal", "noise")])
def test_a_label_in_no_order_has_really_moved_only_if_that_label_returns(again, expected):
    tone = {"layer": "diagnostic", "values": ["casual", "warm", "formal"]}
    first = sides([["casual"]], [["warm"]], **tone)
    assert reading(first, sides([["casual"] * 5], [[again] * 5], **tone)) == expected
    assert shifts.tally(shifts.shifts(*first)) == ["Diagnostic: of 1 labels, 1 changed."]


def test_the_largest_move_for_its_scale_comes_first():
    criteria = {"wide": {"text": "?", "values": {"from": 0, "to": 100}}, "usual": "?"}
    old = Rubric.from_data({"quality": {"criteria": criteria}})
    new = set_value(old, ("quality", "scale"), "Be fair.")
    table = shifts.shifts(judged(old, wide=[[50]], usual=[[2]]), judged(new, wide=[[60]], usual=[[3]]))
    assert table["criterion"].tolist() == ["usual", "wide"]


def test_a_requirement_that_keeps_one_no_has_not_turned_to_yes():
    before, after = sides([["no", "no"], ["yes", "yes"]], [["no", "yes"], ["no", "yes"]], layer="requirement")
    assert shifts.tally(shifts.shifts(before, after)) == ["Requirement: of 2, 0 turned to Yes and 1 to No."]


def test_scores_in_error_are_not_passed_over():
    assert said(*sides([[3], [3], ["error"]], [[3], ["error"], [3]])) == (
        "Quality: none of 1 moved. Not compared, for an error or a missing verdict: 2."
    )


def test_a_new_requirement_is_listed_with_each_no_first():
    old = rubric_of()
    new = add_criterion(old, "requirement", "safe", "Is it safe?")
    before, after = judged(old, c=[[3]] * 3), judged(new, c=[[3]] * 3, safe=[["yes"], ["no"], ["error"]])
    assert shifts.unmatched(before, after).added == [("b", "safe"), ("a", "safe"), ("c", "safe")]
    assert said(before, after) == "3 scores are new."


def test_scores_on_another_scale_are_new_and_not_moved():
    before = judged(rubric_of(), c=[[3]] * 3)
    after = judged(rubric_of(values={"from": 1, "to": 10}), c=[[6]] * 3)
    assert said(before, after) == "3 scores are new."


def test_an_edit_of_which_works_a_criterion_is_for():
    before = judged(rubric_of(when={"input": "kind", "equals": "a"}), c=[[3], ["skipped"], ["skipped"]])
    after = judged(rubric_of(when={"input": "kind", "equals": "b"}), c=[["skipped"], [4], ["skipped"]])
    assert said(before, after) == "1 score is new. No longer asked for: 1."


def test_a_label_changes_no_prompt():
    assert "no score can move" in said(judged(rubric_of(), c=[[3]]), judged(rubric_of(label="C"), c=[[3]]))


@pytest.mark.slow
@pytest.mark.parametrize(("effect", "least", "most"), [(0, 0, 0.05), (1, 0.8, 1)])
def test_at_temperature_0_an_empty_edit_is_seldom_called_real_and_one_point_is(effect, least, most):
    readings = np.array([each for seed in range(30) for each in edit_readings(seed, effect)])
    assert least <= (readings == "real").mean() <= most


@pytest.mark.slow
def test_at_temperature_0_a_sound_judge_passes_the_probes_and_one_point_is_caught():
    # Fewer tries cannot tell 90% from 95%.
    assert np.mean([all(probe_conclusions(seed).values()) for seed in range(200)]) >= 0.9
    assert np.mean([probe_conclusions(seed, padding=1)["padding"] is False for seed in range(20)]) >= 0.8

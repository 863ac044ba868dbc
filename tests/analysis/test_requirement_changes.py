"""What a comparison says about requirements, and what it does not."""

from dataclasses import replace

import numpy as np
import pytest

from sanso.analysis import intervals
from sanso.domain.rubric.edits import set_value
from sanso.views.comparison import markup
from sanso.views.comparison.text import sentence, warnings
from sanso.workflows.comparison import compare, is_regression, to_data
from tests.support.versions import RUBRIC, evaluation

UNLIMITED = set_value(RUBRIC, ("checks", "max_characters"), None)


def answered(name, answers, topics=None):
    topics = topics or [f"t{index}" for index in range(len(answers))]
    rows = [{"inputs": {"topic": t}, "on_topic": answer} for t, answer in zip(topics, answers, strict=True)]
    return evaluation(name, rows)


def traffic(name, failing, works=40):
    return answered(
        name, ["no"] * failing + ["yes"] * (works - failing), [f"{name}{i}" for i in range(works)]
    )


def test_failed_calls_leave_a_requirement_undecided():
    found = compare(answered("a", ["yes", "yes", None, "yes"]), answered("b", [None, None, "no", "yes"]))
    assert (to_data(found)["undecided"], found.requirements.new_failures) == ({"on_topic": 3}, {})
    assert sentence(found).endswith("to compare. Undecided for lack of a verdict: on_topic (3).")
    assert warnings(found) == ["1 requirement undecided"]
    assert "1 with a No · 2 undecided" in markup.requirement_table(found)
    assert is_regression(found)


def test_a_flip_counts_if_no_missing_verdict_could_undo_it():
    topics = ["x", "x", "y", "y"]
    found = compare(
        answered("a", ["yes", "yes", "no", "yes"], topics), answered("b", ["no", None] * 2, topics)
    )
    assert (found.requirements.new_failures, found.requirements.undecided) == (
        {"on_topic": 1},
        {"on_topic": 1},
    )


def test_a_limit_on_one_side_only():
    free = evaluation("a", [{"voice": 3}] * 10, UNLIMITED)
    limited = evaluation("b", [{"voice": 3, "within_200_characters": a} for a in ["no"] * 3 + ["yes"] * 7])
    found = compare(free, limited)
    assert sentence(found).endswith("New requirement failures: Within 200 characters (3).")
    assert "7 of 10 pass" in markup.requirement_table(found)
    assert markup.flip_cards(found, found.requirements.flips).count("No length limit.") == 3
    assert [flip.broke for flip in compare(limited, free).requirements.flips] == [False] * 3


@pytest.mark.parametrize(("failing", "new"), [(5, {}), (20, {"on_topic": 20})])
def test_without_pairs_only_a_rise_beyond_chance_counts(failing, new):
    found = compare(traffic("a", 4), traffic("b", failing))
    assert (found.requirements.new_failures, is_regression(found)) == (new, bool(new))
    assert ("more than chance would explain" in sentence(found)) == (not new)


def test_two_samples_of_the_same_traffic_seldom_differ():
    draws = np.random.default_rng(0).binomial(40, 0.15, (300, 2))
    assert np.mean([intervals.chance_of_rise((a, 40), (b, 40)) < 0.05 for a, b in draws]) < 0.05


def test_a_lone_pair_that_flips_still_counts():
    found = compare(answered("a", ["yes"] * 3, "xyz"), answered("b", ["no", "yes", "yes"], "xvw"))
    assert (found.is_paired, found.requirements.new_failures) == (False, {"on_topic": 1})


def test_two_chance_pairs_do_not_hide_the_rest_of_the_traffic():
    old = answered("a", ["yes"] * 12, ["hi", "thanks", *"abcdefghij"])
    new = answered("b", ["yes"] * 2 + ["no"] * 10, ["hi", "thanks", *"klmnopqrst"])
    assert compare(old, new).requirements.new_failures == {"on_topic": 10}


def test_inputs_that_got_no_text_are_counted_and_fail_the_check():
    after = answered("b", ["yes"])
    found = compare(answered("a", ["yes"] * 6), replace(after, run=replace(after.run, notes={"no_text": 5})))
    notes = to_data(found)["notes"]
    assert notes[0] == "5 of 6 inputs got no text in b."
    assert (found.is_paired, any("pair on" in note for note in notes), is_regression(found)) == (
        True,
        False,
        True,
    )


def test_with_no_quality_scores_the_answer_gives_the_passes():
    found = compare(answered("a", ["no", "no", "no", "yes"]), answered("b", ["yes", "yes", "no", "no"]))
    assert sentence(found).endswith(
        "On the requirements, 1 of 4 pass in a and 2 of 4 pass in b. Turned to Yes: on_topic (2)."
        " New requirement failures: on_topic (1)."
    )

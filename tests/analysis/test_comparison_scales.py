"""Comparisons on ranges, on labels, and on several scales at once."""

import json

import pytest

from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import set_value
from sanso.views.comparison import charts, markup, works
from sanso.views.comparison.terminal import comparison_sheets
from sanso.workflows.comparison import compare, is_regression, to_data
from tests.support.versions import evaluation

MIXED = Rubric.from_data({
    "quality": {
        "values": {"from": 1, "to": 10},
        "criteria": {
            "voice": "Voice?",
            "pace": "Pace?",
            "grounded": {"text": "Grounded?", "values": {"from": 0, "to": 1, "step": 0.1}},
            "polish": {"text": "Polish?", "values": ["rough", "fine", "superb"]},
        },
    },
    "diagnostic": {"criteria": {"tone": {"text": "Tone?", "values": ["casual", "neutral", "formal"]}}},
})  # fmt: skip
USUAL = {"voice": 6, "pace": 4, "grounded": 0.5, "polish": "fine", "tone": "casual"}


def version(name, count=8, rubric=MIXED, **values):
    return evaluation(name, [USUAL | values] * count, rubric)


def test_each_scale_has_its_own_mean():
    found = compare(version("a"), version("b", voice=10, polish="superb"))
    data = json.loads(json.dumps(to_data(found), allow_nan=False))
    assert [(each["criteria"], each["before"], each["delta"]) for each in data["quality"]["scales"]] == [
        (["voice", "pace"], 5, 2),
        (["grounded"], 0.5, 0),
        (["polish"], 2, 1),
    ]
    assert (data["quality"]["verdict"], data["quality"]["scale"]) == ("better", {"from": 1, "to": 10})
    assert "+2.00 over 8 pairs (no spread, so no interval) on the scale 1 to 10; 0.00" in data["sentence"]
    assert "In a mean, rough = 1, fine = 2, superb = 3." in data["notes"]
    assert len(charts.change_plots(found)) == len(charts.version_histograms(found)) == 3
    assert works.as_texts(works.of_pairs(found))[1][2] == (
        "7.00 / 10 (4×1, 10×1); 0.50 / 1 (0.5×1); 3.00 / 3 (superb×1)"
    )


@pytest.mark.parametrize(("voice", "verdict"), [(6, "worse"), (9, "unclear")])
def test_a_fall_on_a_lesser_scale_is_never_hidden(voice, verdict):
    found = compare(version("a"), version("b", voice=voice, grounded=0.1))
    assert (found.verdict, is_regression(found)) == (verdict, True)
    assert ("rose on one scale and fell on another" in to_data(found)["sentence"]) == (verdict == "unclear")


def test_labels_in_no_order_are_compared_as_shares():
    found = compare(version("a"), version("b", tone="formal"))
    shares = to_data(found)["diagnostic"]["tone"]["shares"]
    assert {label: share["delta"] for label, share in shares.items()} == {
        "casual": -1,
        "neutral": 0,
        "formal": 1,
    }
    assert "tone: formal   +100%" in comparison_sheets([found])
    assert "−100%" in markup.change_table(found, "diagnostic")


def test_a_criterion_whose_scale_changed_is_left_out_and_named():
    rescaled = set_value(MIXED, ("quality", "criteria", "pace", "values"), {"from": 0, "to": 100})
    found = to_data(compare(version("a"), version("a", rubric=rescaled, pace=90)))
    assert (found["quality"]["delta"], "pace" in found["quality"]["criteria"]) == (0, False)
    assert found["notes"][-1].endswith("with the same scale: pace.")


def test_a_lone_criterion_has_no_overall_row_and_no_distribution():
    rubric = Rubric.from_data({"quality": {"criteria": {"pace": "Pace?"}}})
    found = compare(version("a", rubric=rubric), version("b", rubric=rubric, pace=5))
    assert "Overall" not in markup.change_table(found)
    table = works.as_html(works.of_pairs(found), works.plain_name)
    assert (table.count('class="chip'), "×" in table) == (16, False)

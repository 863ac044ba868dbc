"""Figures, chips and bars on scales other than 1 to 5."""

import re

import pytest

from sanso.domain import layers
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from sanso.views.scores import charts, markup
from sanso.views.shared import coverage

PERCENT, TONES = {"from": 0, "to": 100}, ["casual", "neutral", "formal"]


def results_of(rubric, **said):
    """For each criterion, each work's value or its repeats. None is an error."""
    rubric = Rubric.from_data(rubric)
    verdicts = [
        Verdict(
            f"w{work}", rubric.layers[name], name, repeat, "error" if value is None else "ok", value,
            scale=rubric.scales[name],
        )
        for name, cells in said.items()
        for work, cell in enumerate(cells)
        for repeat, value in enumerate(cell if isinstance(cell, tuple) else (cell,))
    ]  # fmt: skip
    works = [Work(f"w{n}", "") for n in range(max(map(len, said.values())))]
    return Results(rubric, works, to_frame(verdicts))


def words(html):
    return " ".join(re.sub("<[^>]*>", " ", html).split())


def test_a_wide_range_is_counted_in_tens():
    results = results_of({"quality": {"values": PERCENT, "criteria": dict.fromkeys("abcd", "?")}},
                         a=[0], b=[9], c=[90], d=[100])  # fmt: skip
    assert layers.distribution_text(results.quality.iloc[0]) == "0–9×2, 90–100×2"
    assert len(charts.quality_bars(results, results.works).data) == 10 + 1
    [bars] = charts.mean_histogram({"": results}).data
    assert dict(zip(bars.x, bars.y, strict=True))[50] == 1


def test_each_quality_scale_has_its_own_mean():
    criteria = {"a": "?", "b": "?", "c": {"text": "?", "values": PERCENT}}
    cards = words(markup.layer_cards(results_of({"quality": {"criteria": criteria}}, a=[2], b=[3], c=[80])))
    assert "Quality (1 to 5) 2.50 / 5" in cards
    assert "Quality (0 to 100) 80.00 / 100" in cards


@pytest.mark.parametrize(
    ("layer", "values", "said", "text", "css"),
    [
        ("quality", {"from": 0, "to": 1, "step": 0.1}, (1,), "1", "quality-5"),
        ("quality", {"from": 1, "to": 10}, (2, 3), "2.5 2–3", "quality-2"),
        ("quality", ["poor", "fair", "good"], ("good",), "good", "quality-5"),
        ("diagnostic", TONES, ("casual", "formal", "formal"), "formal 2/3", "label-3"),
        ("requirement", None, ("yes", "no", "yes"), "No 1/3", "requirement-no"),
    ],
)
def test_a_chip(layer, values, said, text, css):
    results = results_of({layer: {"values": values, "criteria": {"a": "?"}}}, a=[said])
    chip = markup.chip(results.cells(["w0"])["w0", "a"])
    assert (words(chip), re.search('class="chip (.*?)"', chip)[1]) == (text, css)


@pytest.mark.parametrize(
    ("said", "passes", "shortfall", "sentence"),
    [
        (["yes", "yes"], "2 of 2 pass", "0 with a No", "Works that fail a requirement: 0 of 2."),
        ([None, None], "undecided", "2 undecided", "The requirements are undecided for all 2 works."),
        (["yes", ("yes", None)], "1 of 2 pass", "1 undecided", "1 pass, 0 fail, 1 undecided."),
        ([("no", None), None], "0 of 2 pass", "1 with a No · 1 undecided", "0 pass, 1 fail, 1 undecided."),
    ],
)
def test_an_error_never_passes_for_a_yes(said, passes, shortfall, sentence):
    rubric = {"requirement": {"criteria": {"a": "?", "b": "?"}}}
    outcomes = results_of(rubric, a=said, b=["yes", "yes"]).work_outcomes
    assert (coverage.passes(outcomes), coverage.shortfall(outcomes)) == (passes, shortfall)
    assert coverage.requirements(outcomes).endswith(sentence)

"""Figures, chips and bars on scales other than 1 to 5."""

import re
from datetime import datetime

import pytest

from sanso.domain import layers
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.runs import Run
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from sanso.views.scores import charts, markup
from sanso.views.scores.markdown import score_tables
from sanso.views.scores.naming import evaluation_name
from sanso.views.scores.terminal import score_sheet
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


def test_one_criterion_is_drawn_as_lengths_and_not_as_a_distribution():
    results = results_of({"quality": {"criteria": {"a": "?"}}}, a=[1, 5, None])
    bars = charts.quality_bars(results, results.works).data[0]
    assert (bars.x, bars.text) == ((0.2, 1, 0), ("1", "5", ""))


def test_the_sheet_and_the_markdown_give_each_scale_and_what_is_undecided():
    results = results_of(
        {
            "requirement": {"criteria": {"safe": "?"}},
            "quality": {"values": {"from": 1, "to": 10}, "criteria": {"a": "?", "b": "?"}},
            "diagnostic": {"criteria": {"tone": {"text": "?", "values": TONES}}},
        },
        safe=["yes", None], a=[9, 2], b=[10, None], tone=["formal", "casual"],
    )  # fmt: skip
    works = [Work("w0", "", title="A | *B*\n<i>"), Work("w1", "", title="題名")]
    run = Run("id", "week", "0", datetime.now(), "FINISHED")
    evaluation = Evaluation(run, Judge(results.rubric, "openai:/m"), "judged", 1, works, results.verdicts)
    sheet, tables = score_sheet(evaluation).splitlines(), score_tables(evaluation).splitlines()
    assert {"  題名\tsafe: undecided", "  題名\t2.00 (1 of 2)  2×1", "  題名\ttone casual"} <= set(sheet)
    assert {
        "- 2 of 8 verdicts are errors, and are left out.",
        "| Work | Quality mean | Distribution | a | b |",
        r"| A \| \*B\* \<i\> | 9.50 | 9×1, 10×1 | 9 | 10 |",
        "| 題名 | 2.00 (1 of 2) | 2×1 | 2 | error |",
        "| 題名 | undecided |",
    } <= set(tables)


def test_an_evaluation_is_named_by_what_tells_it_apart():
    def run(model, errors=0, **parameters):
        judge = {"model": model, "identity": {}, "inputs": ["q"], "parameters": parameters, "repeats": 1}
        return Run(
            "id", "week · rag", "0", datetime.now(), "", {"judge": judge, "works": 5, "errors": errors}
        )

    runs = [run("openai:/a", seed=1), run("openai:/b"), run("openai:/b", 3), run("openai:/b", seed=2)]
    assert [evaluation_name(each, runs).removeprefix("week · rag · ") for each in runs] == [
        "openai:/a",
        "openai:/b",
        "openai:/b · 3 errors",
        "openai:/b · seed=2",
    ]

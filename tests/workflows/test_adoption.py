"""A notebook's scorers on their own scales, and a rubric made from its judges."""

import json
from typing import Literal

import pytest

from sanso import api
from sanso.base.errors import SansoError
from sanso.base.i18n import speaking
from sanso.domain.rubric import preset
from sanso.domain.scale_guess import as_typed, guess, read_typed
from sanso.store.runs import ensure_experiment
from sanso.workflows.browsing import open_evaluation
from sanso.workflows.notebooks import left_out, place_scorers, read_notebook, rubric_from
from tests.support.notebook_runs import notebook_run
from tests.support.reports import words_of

UNIT, TEN = {"from": 0, "to": 1, "step": 0.1}, {"from": 1, "to": 10}


@pytest.mark.parametrize(
    ("said", "instructions", "schema", "values"),
    [
        ([1.0, 0.4], "", None, UNIT),
        ([1, 1], "", None, UNIT),
        ([1, 1], "", {"type": "integer"}, {"from": 0, "to": 1}),
        ([2, "4", 3.5], "", None, {"from": 1, "to": 5}),
        ([2, 9, "N/A"], "", None, TEN),
        ([2, 4], "In 1-3 sentences, rate it from 1 (worst) to 10.", None, TEN),
        ([2, 4], "１〜１０点で採点してください。", None, TEN),
        ([2, 9], "Score it from 1 to 5.", None, TEN),
        ([2, 4], "", {"enum": list(range(1, 8))}, {"from": 1, "to": 7}),
        ([1], "", {"anyOf": [{"enum": [0, 0.5, 1]}, {"type": "null"}]}, {"from": 0, "to": 1, "step": 0.5}),
        ([35, 80], "", None, {"from": 0, "to": 100}),
        ([12, 5321], "", None, {"from": 0, "to": 10000, "step": 100}),
        (["pass", "fail", True], "", None, ["no", "yes"]),
        (["Good", "excellent", "poor", "good"], "", None, ["poor", "good", "excellent"]),
        (["terse"], "", {"enum": ["terse", "chatty"]}, ["terse", "chatty"]),
        (["terse"], "", None, None),
        ([{"a": 1}, ["b"]], "", None, None),
    ],
)
def test_a_scale_is_told_from_all_values_and_what_was_declared(said, instructions, schema, values):
    assert guess(said, instructions, schema) == values
    assert values is None or read_typed(as_typed(values)) == values


@pytest.mark.parametrize("text", ["", "good", "5-1", "1-10 step 4", "a, A"])
def test_a_typed_scale_that_is_none_is_refused(text):
    with pytest.raises(SansoError, match="is no scale"):
        read_typed(text)


def test_each_scorer_keeps_its_scale_once_it_is_placed(store):
    run = notebook_run(
        store, faithful=[1.0, 0.4], helpful=[9, 4], safe=["pass", "fail"], exact=[1, 0], tone=["warm", "cold"]
    )
    notebook = open_evaluation(store, run.id)
    layers = dict.fromkeys(["faithful", "helpful", "tone"], "quality")
    layers |= dict.fromkeys(["safe", "exact"], "requirement")
    with pytest.raises(SansoError, match="Give the values of tone"):
        place_scorers(store, notebook, layers, {})
    with pytest.raises(SansoError, match="helpful does not answer Yes or No"):
        place_scorers(store, notebook, {"helpful": "requirement"}, {})
    place_scorers(store, notebook, layers, {"tone": "cold, mild, warm", "helpful": "0-10"})

    results = open_evaluation(store, run.id).results
    means = {
        each.quality_scale.describe(): each.quality["mean"].tolist() for each in results.per_quality_scale
    }
    assert means == {"0 to 1": [1, 0.4], "0 to 10": [9, 4], "cold, mild, warm": [3, 1]}
    assert results.outcomes.to_numpy().tolist() == [["pass", "pass"], ["fail", "fail"]]


def test_one_of_the_methods_names_on_another_scale_is_asked_about(store):
    run = notebook_run(store, characterization=[1.0, 0.4, 1.0], scene_execution=[3, 4, 9])
    notebook = open_evaluation(store, run.id)
    assert (notebook.unplaced, notebook.scorers["characterization"].values) == (["characterization"], UNIT)
    assert notebook.results.errors["rationale"].tolist() == ["The score 9 is not on the scale."]


def test_every_verdict_under_one_name_counts(store):
    run = notebook_run(store, relevant=[("no", "yes"), ("yes", "yes")], depth=[(2, 3, 4), 5])
    results = read_notebook(store, run, {"depth": "quality"}).results
    assert results.work_outcomes.tolist() == ["fail", "pass"]
    assert results.quality["mean"].tolist() == [3, 5]


def test_a_registered_judge_declares_its_scale(store):
    from mlflow.genai.judges import make_judge

    asked = "How witty is {{ outputs }}?"
    judge = make_judge("wit", asked, "openai:/judge", feedback_value_type=Literal[1, 2, 3, 4, 5, 6, 7])
    store.tracing.store.register_scorer(
        ensure_experiment(store, "notebook"), "wit", json.dumps(judge.model_dump())
    )
    run = notebook_run(store, {"wit": asked}, wit=[2, 3])
    assert open_evaluation(store, run.id).scorers["wit"].values == {"from": 1, "to": 7}


def test_adopting_keeps_scales_fills_variables_and_names_what_is_left_out(store, cli):
    from mlflow.genai.scorers import Fluency

    instructions = {
        "helpful": "Does {{outputs}} help with {{ inputs }}? Score 1 to 10.",
        "brief": "Is {{ outputs }} brief? Give 0 to 1.",
        "fluency": Fluency().instructions,
        "completeness": "Does {{ outputs }} name a date?",
    }
    yes = ["yes", "no"]
    run = notebook_run(
        store, instructions, ["length"], helpful=[2, 4], brief=[1, 1], length=[10, 400],
        safety=yes, correctness=yes, fluency=yes, completeness=yes, homemade=yes,
    )  # fmt: skip
    done = cli("adopt", run.id, "--layer", "helpful=quality", "--layer", "brief=quality")
    assert done.json["quality"]["criteria"] == {
        "brief": {"text": "Is the text brief? Give 0 to 1.", "values": UNIT, "inputs": []},
        "helpful": {"text": "Does the text help with the inputs? Score 1 to 10.", "values": TEN},
    }
    required = done.json["requirement"]["criteria"]
    assert list(required) == ["completeness", "correctness", "fluency", "safety"]
    assert required["completeness"]["text"] == "Does the text name a date?"
    assert required["fluency"]["text"] == "Is the text grammatical, and does it read naturally?"
    assert "not a model's judgement: length." in done.error
    assert "instructions for them: homemade." in done.error
    assert "has no scorer helpfull" in cli("adopt", run.id, "--layer", "helpfull=quality").error

    notebook = read_notebook(store, run, {"helpful": "quality", "brief": "ignored"}, {"helpful": "0-10"})
    assert rubric_from(notebook).to_data()["quality"]["values"] == {"from": 0, "to": 10}
    assert left_out(notebook)[0] == "Left out by choice: brief."


def test_a_notebooks_criteria_get_labels_in_the_readers_language(store, tmp_path):
    run = notebook_run(store, narrative_coherence=[3, 4])
    japanese = preset("first-episode-ja").label("narrative_coherence")
    with speaking("ja"):
        assert open_evaluation(store, run.id).rubric.label("narrative_coherence") == japanese
    html = api.report(run.id, output=tmp_path / "r.html", language="ja").read_text(encoding="utf-8")
    assert japanese in words_of(html, "layers")

"""Correcting a work's context, and picking what is read of a trace."""

import pytest
from mlflow.entities import AssessmentSource, Feedback

import sanso
from sanso.domain.judge import context_of
from sanso.domain.rubric import preset
from sanso.domain.works import Work
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import count_traces, get_run
from sanso.workflows.context import corrections_for, lost_defaults
from sanso.workflows.works import attach_only, open_source, record_context
from tests.support.rag_app import RagApp

RUBRIC = preset("first-episode-en")


def test_a_value_that_equals_the_traces_needs_no_correction():
    work = Work("w", "", {"episode_role": "prologue"}, corrections={"episode_role": "cold_open"})
    assert corrections_for(work, RUBRIC, {"episode_role": "prologue", "episode_intent": ""}) == {
        "episode_role": None
    }


def test_another_role_loses_the_default_intent():
    works = [Work("w", "")]
    assert lost_defaults(works, RUBRIC, {"episode_role": "prologue"}) == ["episode_intent"]
    assert not lost_defaults(works, RUBRIC, {"episode_role": "prologue", "episode_intent": "Mine."})


@pytest.mark.slow
def test_an_imported_intent_is_cleared_and_comes_back(store, provider):
    run = sanso.import_works([Work("w", "Text", {"episode_intent": "IMPORTED"})], experiment="e", name="n")

    def intent_after(value):
        source = open_source(store, run)
        record_context(store, source, source.works, {"episode_intent": value})
        done = sanso.judge(run.id, rubric=RUBRIC, model="openai:/m")
        (copy,) = read_evaluation(store, get_run(store, done.run_id)).works
        return context_of(copy, RUBRIC)["episode_intent"], "IMPORTED" in provider.take()[0].prompt

    assert intent_after("") == ("", False)
    assert intent_after(None) == ("IMPORTED", True)
    store.client.delete_traces(run.experiment_id, trace_ids=[open_source(store, run).works[0].trace_id])
    assert count_traces(store, run) == 0


@pytest.mark.slow
def test_fields_are_picked_from_the_command_line(store, cli):
    with RagApp(store, "agent") as app:
        run = app.start_run()
        app.turn("", "When?", {"draft": {"body": "At nine.", "mood": "calm"}}, None)
    assert "sanso fields" in cli("judge", run.id, "--rubric", "blank", "--model", "openai:/m").error
    assert cli("fields", run.id).json["fields"]["outputs.draft.body"] == "At nine."
    assert "They have: inputs.question" in cli("fields", run.id, "--text", "body").error
    cli("fields", run.id, "--text", "outputs.draft.body", "--inputs", "outputs.draft.mood")
    (work,) = open_source(store, get_run(store, run.id)).works
    assert (work.text, work.inputs) == ("At nine.", {"mood": "calm"})
    cli("fields", run.id, "--automatic")
    assert not open_source(store, get_run(store, run.id)).works


@pytest.mark.slow
def test_feedback_selects_traces(store):
    with RagApp(store, "agent") as app:
        for value in True, False, False, None:
            trace_id = app.turn("", "When?", "At nine.", None)
            if value is not None:
                store.tracing.log_assessment(trace_id, Feedback("thumbs", value))
    sizes = [sanso.select("agent", name="n", feedback=[wanted]).size for wanted in ("thumbs", "thumbs=False")]
    assert sizes == [3, 2]


@pytest.mark.slow
def test_a_notebooks_run_is_attached_with_the_scores_that_it_has(store):
    runs = []
    with RagApp(store, "notebook") as app:
        for name, score in ("generated", 2), ("admired", 4):
            runs.append(app.start_run(name))
            store.client.set_tag(app.run_id, "mlflow.runType", "genai_evaluate")
            said = Feedback("characterization", score, source=AssessmentSource("LLM_JUDGE", "m"))
            store.tracing.log_assessment(app.turn("", name, f"A {name} story", None), said)
    attach_only(store, open_source(store, runs[0]), [runs[1].id])
    host = get_run(store, runs[0].id)
    assert [work.reference for work in open_source(store, host).works] == [False, True]
    evaluation = read_evaluation(store, host)
    assert [work.reference for work in evaluation.works] == [False, True]
    assert list(evaluation.verdicts.value) == [2, 4]

"""Judges see what an application looked up, did and was told, and versions pair without it."""

from dataclasses import replace

import pytest
from mlflow.entities import AssessmentSource, Expectation, Feedback

import sanso
from sanso.base.errors import SansoError
from sanso.domain.frozen import FrozenJudge
from sanso.domain.judge import Judge
from sanso.domain.pairing import input_key, pair_up, pairing_fields
from sanso.domain.rubric import from_yaml, preset
from sanso.domain.works import as_text, default_inputs
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import get_run
from sanso.store.traces import read_works, work_of
from sanso.workflows import input_checks
from sanso.workflows.matching import match_versions
from sanso.workflows.works import open_source
from tests.support.rag_app import POLICY, RagApp

pytestmark = pytest.mark.slow
ONE = from_yaml("quality: {criteria: {clear: Is it clear}}")


@pytest.fixture
def app(store):
    with RagApp(store, "agent") as app:
        yield app


def works_of(app, run):
    return read_works(app.store, run).works


@pytest.mark.parametrize("kind", ["store", "server_store"])
def test_a_judge_sees_the_evidence_and_no_later_turn(request, kind, experiment, provider):
    store, session = request.getfixturevalue(kind), "o'clock \\ (1)+ 会話"
    with RagApp(store, experiment) as app:
        app.turn(session, "Can I return ticket 7?", "You can.")
        app.turn(session.replace("1", "2"), "Someone else", "Hello.")
        app.turn(session.replace("'", '"'), "Someone else", "Hello.")
        run = app.start_run()
        app.turn(session, "Then do it.", "Done.", refunded="USD 21.50")
        app.run_id = None
        app.turn(session, "Thanks.", "Goodbye.")
    done = sanso.judge(run.id, rubric=ONE, model="openai:/m")
    seen = {
        "question": "Then do it.",
        "retrieved": f"[1] terms.md\n{POLICY}",
        "tool_steps": '[assistant]\n(calls the tool refund with {"ticket": 7})\n\n'
        '[tool]\n{"refunded": "USD 21.50"}',
        "history": "[user]\nCan I return ticket 7?\n\n[assistant]\nYou can.",
    }
    assert all(text in provider.calls[0].prompt for text in seen.values())
    (copy,) = read_evaluation(store, get_run(store, done.run_id)).works
    assert {name: as_text(value) for name, value in copy.inputs.items()} == seen
    assert (copy.label, list(filter(copy.is_evidence, seen))) == ("Then do it.", list(seen)[1:])


def test_versions_pair_on_the_users_turns(app):
    versions = []
    for version in "old", "new":
        run = app.start_run()
        for session, opening in ("s1", "Ferries?"), ("s2", "Trains?"):  # the same ids under both
            app.turn(session, opening, f"{version} reply", f"{version} document")
            app.turn(session, "And then?", f"{version} {opening}", refunded=version)
        versions.append(works_of(app, run))
    assert "history" not in versions[1][0].inputs
    fields = pairing_fields(versions, ())
    pairs = pair_up(*versions, lambda work: input_key(work, fields)).pairs
    assert [[work.text for side in pair for work in side] for pair in pairs if pair.label == "And then?"] == [
        ["old Ferries?", "new Ferries?"],
        ["old Trains?", "new Trains?"],
    ]


def test_a_users_own_field_wins_and_pairs(app):
    run = app.start_run()
    app.turn("s", "One", "1")
    app.turn("s", "Two", "2", history="mine", retrieved="mine too")
    own = works_of(app, run)[1]
    assert (own.inputs["history"], own.inputs["retrieved"]) == ("mine", "mine too")
    assert input_key(own, pairing_fields([[own], [own]], ())) == ("Two", "mine", "mine too")


def test_expectations_reach_only_the_criteria_that_name_them(app, provider):
    run = app.start_run()
    traced, _in_dataset, _plain = (
        app.turn("", question, "At ten.") for question in ("When?", "Where?", "Why?")
    )
    app.store.tracing.log_assessment(traced, Expectation("expected_response", "EXPECTED nine"))
    dataset = app.store.client.create_dataset("golden", app.experiment_id)
    dataset.merge_records(
        [{"inputs": {"question": "Where?"}, "expectations": {"expected_response": "EXPECTED pier"}}]
    )
    sanso.judge(run.id, rubric="rag-en", model="openai:/m")
    told = [(call.criterion, "pier" in call.prompt) for call in provider.calls if "EXPECTED" in call.prompt]
    assert sorted(told) == [("matches_expected_answer", False), ("matches_expected_answer", True)]
    assert preset("rag-ja").layers == preset("rag-en").layers


def test_feedback_under_any_name_is_read_and_is_no_input(app):
    run = app.start_run()
    said = Feedback("user_feedback", False, source=AssessmentSource("HUMAN", "ann"), rationale="Wrong pier")
    app.store.tracing.log_assessment(app.turn("", "When?", "At ten.", None), said)
    (work,) = works_of(app, run)
    assert (work.feedback, list(work.inputs)) == (
        [("user_feedback", "false", "Wrong pier", "ann")],
        ["question"],
    )


def test_a_frozen_judge_gains_no_evidence(app):
    runs = []
    for document in None, POLICY:
        runs.append(app.start_run())
        app.turn("", "When?", "At ten.", document)
    sources = [open_source(app.store, run) for run in runs]
    judge = Judge(ONE, "openai:/m", ("question",))
    frozen = FrozenJudge(replace(judge, frozen_as="v1"), [], None, None, runs[0].started)
    assert match_versions(sources, judge).assignments[0].judge.inputs == ("question", "retrieved")
    matched = match_versions(sources, frozen)
    assert (matched.assignments[0].judge.inputs, matched.assignments[0].judge.frozen_as) == (
        ("question",),
        "v1",
    )
    assert "does not see this evidence" in matched.adjustments[0]
    assert default_inputs([replace(frozen, knows_evidence=False).view_of(sources[1].works[0])]) == (
        "question",
    )


def test_a_first_release_judge_pays_only_for_a_text_that_is_now_read_otherwise(app, provider, monkeypatch):
    run = app.start_run()
    app.turn("s", "When?", "At nine.", refunded="USD 5")
    app.turn("s", "Where?", "<think>Pier 3?</think>Pier 4.")
    rubric = from_yaml(
        "quality: {criteria: {clear: Is it clear, grounded: {text: Grounded, when: {input: retrieved}}}}"
    )
    with monkeypatch.context() as first_release:
        first_release.setattr("sanso.store.frozen.FORMAT", 1)
        first_release.setattr("sanso.store.replies.without_thinking", str)
        first_release.setattr("sanso.store.traces.work_of", lambda *given: work_of(*given).as_requested())
        baseline = sanso.judge(run.id, rubric=rubric, model="openai:/m").run_id
        sanso.freeze(baseline, name="old")
    assert len(provider.take()) == 2

    again = sanso.judge(run.id, rubric="old").run_id
    (call,) = provider.take()
    assert (call.text, POLICY in call.prompt, "At nine." in call.prompt) == ("Pier 4.", False, False)
    assert [difference[1:] for difference in sanso.compare(baseline, again).differences] == [
        ("Another text was read from the trace of 1 work", "<think>Pier 3?</think>Pier 4.", "Pier 4.")
    ]


def test_evidence_that_is_too_large_or_mistyped_is_refused_unpaid(app, provider, monkeypatch):
    monkeypatch.setattr(
        input_checks, "exceeded_window", lambda _p, request: 999 if request.tokens > 999 else None
    )
    run = app.start_run()
    app.turn("", "Small?", "Yes.")
    app.turn("", "Large?", "Yes.", "word " * 2000)

    def judge(inputs):
        rubric = from_yaml(f"quality: {{criteria: {{clear: {{text: Clear, inputs: {inputs}}}}}}}")
        return sanso.judge(run.id, rubric=rubric, model="openai:/m")

    with pytest.raises(SansoError, match=r"Large\?.*Leave retrieved out of the `inputs` of clear"):
        judge("null")
    with pytest.raises(SansoError, match="names the input retreived"):
        judge("[retreived]")
    assert not provider.calls
    assert judge("[question]").calls == 2


def test_a_trace_whose_spans_are_gone_does_not_block_its_run(app):
    run = app.start_run()
    whole = app.store.tracing.get_trace_info(app.turn("s", "Two", "2"))
    app.store.tracing.start_trace(replace(whole, trace_id="tr-" + "1" * 32, tags={}))  # no spans follow
    contents = read_works(app.store, run)
    assert ([work.text for work in contents.works], contents.causes) == (["2"], "its span data is gone (1)")


def test_exported_scorers_see_the_evidence(app, provider):
    app.turn("s", "One", "First reply")
    trace = app.store.client.get_trace(app.turn("s", "Two", "Second reply"))
    scorers = {scorer.name: scorer for scorer in sanso.scorers("rag-en", model="openai:/m")}
    scorers["matches_expected_answer"](
        inputs={"question": "Two"},
        outputs="Second reply",
        expectations={"expected_response": "EXPECTED"},
        trace=trace,
    )
    assert all(text in provider.calls[0].prompt for text in (POLICY, "First reply", "EXPECTED"))

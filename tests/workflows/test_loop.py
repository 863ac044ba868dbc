"""Import, preview, evaluate and read back."""

import pytest

from sanso import api
from sanso.base.errors import SansoError
from sanso.domain.judge import Judge, context_of
from sanso.domain.rubric import Rubric, edits, preset
from sanso.domain.works import Work
from sanso.store import registry
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import get_run, list_runs
from sanso.store.shapes import inputs_of
from sanso.store.traces import trace_infos
from sanso.views.scores.markup import layer_cards
from sanso.workflows.models import open_provider
from sanso.workflows.preview import Preview
from sanso.workflows.works import open_source, record_context
from tests.support.provider import expected_score
from tests.support.works import import_run, make_works

MODEL = "openai:/scripted"
METHOD = preset("first-episode-en")


def judge(run_id, rubric=METHOD, **options):
    return api.judge(run_id, rubric=rubric, model=MODEL, **options)


def infos(store, run_id):
    return [info for page in trace_infos(store, get_run(store, run_id)) for info in page]


@pytest.mark.parametrize("name", ["first-episode-en", "first-episode-ja"])
def test_calls_per_edit(store, provider, name):
    def calls(rubric, works):
        job = Preview(Judge(rubric, MODEL), works, open_provider(MODEL, store)).start("test")
        assert job.wait(30)
        assert job.calls == len(provider.take())
        return job.calls

    rubric, works = preset(name), make_works()
    assert calls(rubric, works) == 42
    assert calls(edits.set_value(rubric, edits.text_place(rubric, "characterization"), "New"), works) == 3
    assert calls(edits.set_value(rubric, ("quality", "scale"), "New"), works) == 24
    assert calls(edits.set_value(rubric, ("checks", "max_characters"), 900), works) == 0
    assert calls(rubric, works) == 0
    assert calls(rubric, [Work("r", "An old book.", reference=True)]) == 11


def test_an_evaluation_is_a_new_run_of_copies(store):
    run = import_run("e")
    api.import_works(
        [Work("w0", "An old book.")], experiment="e", name="refs", reference=True, attach_to=run.id
    )
    done = judge(run.id)

    copies, originals = infos(store, done.run_id), infos(store, run.id)
    assert (done.calls, done.cached, done.errors) == (53, 0, 0)
    assert [len(copy.assessments) for copy in copies] == [16, 16, 16, 11]
    assert [copy.trace_metadata["sanso.original"] for copy in copies[:3]] == [o.trace_id for o in originals]
    assert not any(original.assessments for original in originals)

    evaluation = read_evaluation(store, get_run(store, done.run_id))
    assert (evaluation.rubric, evaluation.run.source_id, evaluation.run.status) == (
        METHOD,
        run.id,
        "FINISHED",
    )
    grid = evaluation.results.grids["quality"]
    assert grid.to_numpy().tolist() == [
        [expected_score(w.text, name) for name in grid] for w in evaluation.works
    ]

    metrics = store.client.get_run(done.run_id).data.metrics
    assert metrics["characterization/mean"] == pytest.approx(grid["characterization"][:3].mean())
    assert "agency_level/mean" not in metrics


def test_judging_an_evaluation_goes_back_to_its_source_and_pays_nothing(store):
    run = import_run("e")
    again = judge(judge(run.id).run_id)
    assert (again.calls, again.cached, get_run(store, again.run_id).source_id) == (0, 42, run.id)


def test_twin_works_stay_two_works_and_repeats_are_fresh_calls(store):
    run = api.import_works([Work("a", "Same."), Work("b", "Same.")], experiment="e", name="twins")
    done = judge(run.id, repeats=2)
    scores = api.scores(done.run_id)
    assert done.calls == 28
    assert scores.groupby(["work_id", "repeat"]).size().to_dict() == {
        ("a", 0): 16,
        ("a", 1): 14,
        ("b", 0): 16,
        ("b", 1): 14,
    }


def test_a_correction_wins_over_the_trace_and_the_trace_over_the_default(store, provider):
    works = [
        Work(name, name, {"Episode Role": role})
        for name, role in [("a", "prologue"), ("b", "prologue"), ("c", "")]
    ]
    run = api.import_works(works, experiment="e", name="roles")
    api.import_works([Work("r", "r")], experiment="e", name="refs", reference=True, attach_to=run.id)
    source = open_source(store, get_run(store, run.id))
    record_context(store, source, source.works[:1], {"episode_role": "cold_open"})

    evaluation = read_evaluation(store, get_run(store, judge(run.id).run_id))
    roles = [work.inputs.get("episode_role") for work in evaluation.works]
    assert roles == ["cold_open", "prologue", "main_story_opening", None]
    told = {call.text: call.prompt for call in provider.calls}
    assert "episode_role: cold_open" in told["a"]
    assert "Episode Role" not in told["a"]
    assert "episode_role: (none was recorded)" in told["r"]


def test_judges_do_not_see_who_wrote_a_work(store, provider):
    inputs = {"world": "Mars", "model": "gpt-secret", "system": "sys-secret", "Author": "name-secret"}
    run = api.import_works(
        [Work("id-secret", "Text.", inputs, "title-secret")], experiment="e", name="run-secret"
    )
    judge(run.id)
    assert all("Mars" in call.prompt and "secret" not in call.prompt for call in provider.take())
    judge(run.id, inputs=["model"])
    assert all("Mars" not in call.prompt and "gpt-secret" in call.prompt for call in provider.take())
    with pytest.raises(SansoError, match="no input named wrold"):
        judge(run.id, inputs=["wrold"])


def test_a_long_rubric_and_a_long_text_come_back_whole(store):
    rubric = Rubric.from_data({"quality": {"criteria": {"会話・間（ま）": "長い 基準 " * 5000}}})
    run = api.import_works([Work("007", "あ" * 20_000), Work("NA", "123")], experiment="e", name="long")
    evaluation = read_evaluation(store, get_run(store, judge(run.id, rubric).run_id))
    assert evaluation.rubric == rubric
    assert [(work.id, work.text) for work in evaluation.works] == [("007", "あ" * 20_000), ("NA", "123")]


def test_a_saved_version_is_a_rubric_argument(store):
    first = registry.save_rubric(store, METHOD)
    second = registry.save_rubric(store, edits.remove_criterion(METHOD, "agency_level"))
    assert (str(first), str(second)) == ("first-episode-en@1", "first-episode-en@2")
    assert registry.load_rubric(store, "first-episode-en@1") == METHOD
    assert judge(import_run("e", 1).id, "first-episode-en@2").calls == 13


def test_read_only_mode_writes_nothing_and_calls_nothing(store, provider, monkeypatch):
    run = import_run("e")
    monkeypatch.setenv("SANSO_READ_ONLY", "1")
    preview = Preview(Judge(METHOD, MODEL), make_works(), open_provider(MODEL, store))
    for attempt in lambda: judge(run.id), lambda: import_run("e"), lambda: preview.start("test"):
        with pytest.raises(SansoError, match="read-only"):
            attempt()
    assert (provider.calls, len(list_runs(store, run.experiment_id))) == ([], 1)


def test_a_prologue_does_not_get_the_default_intent_of_a_main_story():
    intents = [
        context_of(Work("w", "", {"episode_role": role}), METHOD)["episode_intent"]
        for role in ("prologue", "")
    ]
    assert intents == ["", METHOD.context["episode_intent"].default]


def test_fields_inside_one_dict_argument_are_inputs():
    assert inputs_of({"spec": {"episode_role": "prologue", "title": "T"}}, "") == {
        "episode_role": "prologue",
        "title": "T",
    }


def test_no_work_passes_before_its_requirements_are_judged(store):
    cards = layer_cards(Preview(Judge(METHOD, MODEL), make_works(), open_provider(MODEL, store)).results)
    assert "pass" not in cards
    assert "3 undecided" in cards


def test_a_late_edit_follows_a_rename_and_never_brings_back_a_removed_criterion():
    place = edits.text_place(METHOD, "characterization")
    moved = edits.move_criterion(
        edits.rename_criterion(METHOD, "characterization", "voice"), "voice", "diagnostic"
    )
    assert edits.place_now(moved, place, "") == ("diagnostic", "criteria", "voice", "text")
    with pytest.raises(SansoError, match="Your text was: Mine"):
        edits.place_now(edits.remove_criterion(METHOD, "characterization"), place, "Mine")

"""The Runs page."""

from datetime import datetime
from uuid import uuid4

import pytest
from mlflow.entities import AssessmentSource, Feedback, TraceInfo, TraceLocation, TraceState
from playwright.sync_api import expect

from sanso import api
from sanso.domain.works import Work
from sanso.store.runs import ensure_experiment, get_run, list_runs
from sanso.workflows.works import open_source
from tests.support.notebook import run_cell
from tests.support.rag_app import RagApp
from tests.support.works import import_run


@pytest.fixture
def run(server_store, experiment):
    return import_run(experiment, name="first draft")


def prompts_for(run, provider):
    api.judge(run.id, rubric="first-episode-en", model="openai:/scripted")
    return {call.text[:7]: call.prompt for call in provider.take() if call.criterion == "agency_level"}


def test_runs_are_found_by_name_or_by_a_pasted_url(tab, run, server_store, experiment, mlflow_server):
    other = import_run(experiment, 2, name="second draft")
    tab.open(f"runs?run={run.id}").fill("Find a run", "second")
    expect(tab.page.locator(".sanso table").first.locator("tbody tr")).to_have_count(1)

    tab.fill("Find a run", f"{mlflow_server.url}/#/experiments/{other.experiment_id}/runs/{other.id}/traces")
    expect(tab.page.get_by_role("heading", name="second draft")).to_be_visible()
    assert other.id in tab.page.url
    tab.fill("Find a run", "f" * 32).sees(f"has no run {'f' * 32}")

    empty = server_store.client.create_run(run.experiment_id, run_name="training").info.run_id
    tab.open(f"tune?run={empty}").sees("The run training has no finished traces to judge")


def test_what_is_set_here_reaches_the_judge(tab, run, provider):
    tab.open(f"runs?run={run.id}").click("Set Role / Intent for several works")
    tab.select("Role", "prologue").fill("Intent", "Set the stage.").click("Save").sees("Saved on 3 works")
    tab.click("Title 1").sees("nobody came through").select("Role", "cold_open").click("Save").sees(
        "Saved on 1 work"
    )
    tab.click("What judges see").page.get_by_text("protagonist", exact=True).click()
    tab.settle()

    prompts = prompts_for(run, provider)
    assert "episode_role: prologue" in prompts["Story 0"]
    assert "episode_role: cold_open" in prompts["Story 1"]
    assert all("Set the stage." in prompt and "Hero" not in prompt for prompt in prompts.values())


def test_corrections_are_made_and_withdrawn(tab, server_store, experiment, provider):
    works = [Work("a", "Story A", {"episode_intent": "IMPORTED"}), Work("b", "Story B")]
    run = api.import_works(works, experiment=experiment, name="two")
    tab.open(f"runs?run={run.id}").click("a").fill("Intent", "").click("Save").sees("corrected")
    tab.click("b").select("Role", "prologue").sees("The default Intent no longer applies").click("Save")
    prompts = prompts_for(run, provider)
    assert ("IMPORTED" in prompts["Story A"], "role: prologue" in prompts["Story B"]) == (False, True)

    tab.click("Set Role / Intent for several works").click("Withdraw corrections").sees("Saved on 2 works")
    tab.never_sees("corrected").sees("IMPORTED")
    assert [work.corrections for work in open_source(server_store, run).works] == [{}, {}]


def test_a_search_and_a_count_belong_to_the_run_as_it_is(tab, run, server_store, experiment):
    other = api.import_works([Work("x", "Elsewhere")], experiment=experiment, name="second draft")
    tab.open(f"runs?run={run.id}").fill("Search", "Title 1").never_sees("Title 2")
    tab.click("second draft").sees("Elsewhere")

    tab.click("Reference works").select("Attached reference runs", "first draft")
    assert get_run(server_store, other.id).notes["references"] == [run.id]

    deleted = open_source(server_store, run).works[0].trace_id
    server_store.client.delete_traces(run.experiment_id, trace_ids=[deleted])
    tab.open(f"runs?run={run.id}").sees("Title 1").never_sees("Title 0")
    expect(tab.page.locator(".sanso tr.current td").nth(2)).to_have_text("2")


def test_selecting_keeps_the_name_and_follows_daylight_saving(new_tab, dashboard, server_store, experiment):
    experiment_id = ensure_experiment(server_store, experiment)
    for moment in "2026-03-04T04:30Z", "2026-03-07T04:30Z", "2026-03-10T04:30Z":  # clocks change on the 8th
        at_ms = int(datetime.fromisoformat(moment).timestamp() * 1000)
        place = TraceLocation.from_experiment_id(experiment_id)
        server_store.tracing.start_trace(TraceInfo(f"tr-{uuid4().hex}", place, at_ms, TraceState.OK))
    tab = new_tab(dashboard.url, timezone_id="America/New_York").open("runs").click("Select traces")
    tab.select("Experiment", experiment).sees("2 traces of 2").sees("03-06 23:30").sees("03-10 00:30")
    tab.fill("Name of the new run", "Mine").fill("Random sample of", "1").click("Save as a run")
    assert [(run.name, run.size) for run in list_runs(server_store, experiment_id)] == [("Mine", 1)]


def test_references_are_pasted_or_uploaded_and_lose_their_ruby(tab, run, server_store):
    tab.open(f"runs?run={run.id}").click("Reference works").click("Add reference works")
    tab.fill("Title", "門").fill("Text", "｜羅生門《らしょうもん》の下で雨《あめ》を待つ。").sees(
        "Strip ruby"
    )
    tab.select("Role", "prologue").fill("Intent", "雨を待たせる").click("Add").sees("1 work was added")

    tab.click("Add reference works").click("Upload")
    sheet = "title,text,episode_role\n猫,吾輩は猫である。名前はまだ無い。,cold_open\n".encode("cp932")
    tab.page.locator("input[type=file]").set_input_files(
        {"name": "猫.csv", "mimeType": "text/csv", "buffer": sheet}
    )
    tab.sees("吾輩は猫である。名前はまだ無い。").click("Add")

    references = open_source(server_store, get_run(server_store, run.id)).works[3:]
    assert [(work.title, work.text, work.inputs, work.reference) for work in references] == [
        (
            "門",
            "羅生門の下で雨を待つ。",
            {"episode_role": "prologue", "episode_intent": "雨を待たせる"},
            True,
        ),
        ("猫", "吾輩は猫である。名前はまだ無い。", {"episode_role": "cold_open"}, True),
    ]
    tab.go("Tune").sees("On 5 works").sees("Preview will take 64 calls")


def test_works_are_imported_from_an_upload(tab, run, experiment):
    tab.open(f"runs?run={run.id}").click("Import works")
    file = {"name": "w.csv", "mimeType": "text/csv", "buffer": b"work_id,text\n007,Bond returns.\n"}
    tab.page.locator("input[type=file]").set_input_files(file)
    tab.sees("Bond returns.").click("Import").sees("The experiment needs a name")
    tab.fill("Experiment", experiment).click("Import").sees("1 work was added").sees("007")


def test_a_large_upload_is_imported_as_a_job(tab, run, experiment):
    tab.open(f"runs?run={run.id}").click("Import works")
    rows = "text\n" + "".join(f"Tale {i}.\n" for i in range(201))
    file = {"name": "many.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    tab.page.locator("input[type=file]").set_input_files(file)
    tab.sees("201 works").click("Import").sees("The experiment needs a name")
    tab.fill("Experiment", experiment).button("Import").click()
    tab.sees("of 201 works saved").sees("201 works were added").click("Open").sees("Tale 0.")


def test_unknown_shapes_are_picked_and_failed_traces_are_listed(tab, server_store, experiment):
    run_id = run_cell("odd_traces", server_store.uri, experiment)
    tab.open(f"runs?run={run_id}").sees("2 traces are left out").sees("failed").sees("no text found")
    tab.select("The text to judge", "outputs.story.body").click("Use these fields")
    tab.sees("1 trace is left out").click("Works").sees("A storm came")


def test_a_notebooks_run_is_offered_on_tune_as_it_now_reads(tab, server_store, experiment):
    with RagApp(server_store, experiment) as app:
        run = app.start_run()
        server_store.client.set_tag(run.id, "mlflow.runType", "genai_evaluate")
        judge, asked = AssessmentSource("LLM_JUDGE", "m"), {"guideline": "Is {{ outputs }} witty?"}
        trace_id = app.turn("", "When?", {"draft": {"body": "At nine.", "mood": "calm"}}, None)
        server_store.tracing.log_assessment(trace_id, Feedback("wit", 4, source=judge, metadata=asked))
    tab.open(f"runs?run={run.id}").select("The text to judge", "outputs.draft.body").click("Use these fields")
    layers = tab.page.locator(".st-key-adopt-of-wit")
    tab.go("Tune").click("Open").click("Notebook run")
    expect(layers).to_be_visible()
    tab.page.keyboard.press("Escape")

    tab.go("Scores").page.locator(".st-key-layer-of-wit").get_by_text("Quality").click()
    tab.click("Show the scores").go("Tune").click("Open").click("Notebook run").sees("Use its instructions")
    expect(layers).to_have_count(0)

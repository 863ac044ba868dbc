"""The Runs page."""

import pytest
from playwright.sync_api import expect

from sanso import api
from sanso.store.runs import get_run
from sanso.workflows.works import open_source
from tests.support.notebook import run_cell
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
    tab.sees("It begins: 吾輩").click("Add")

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
    tab.sees("It begins: Bond").click("Import").sees("The experiment needs a name")
    tab.fill("Experiment", experiment).click("Import").sees("1 work was added").sees("007")


def test_a_large_upload_is_imported_as_a_job(tab, run, experiment):
    tab.open(f"runs?run={run.id}").click("Import works")
    rows = "text\n" + "".join(f"Tale {i}.\n" for i in range(201))
    file = {"name": "many.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    tab.page.locator("input[type=file]").set_input_files(file)
    tab.sees("201 works.").click("Import").sees("The experiment needs a name")
    tab.fill("Experiment", experiment).button("Import").click()
    tab.sees("of 201 works saved").sees("201 works were added").click("Open").sees("Tale 0.")


def test_unknown_shapes_are_picked_and_failed_traces_are_listed(tab, server_store, experiment):
    run_id = run_cell("odd_traces", server_store.uri, experiment)
    tab.open(f"runs?run={run_id}").sees("2 traces are left out").sees("failed").sees("no text found")
    tab.select("The text to judge", "outputs.story.body").click("Use these fields")
    tab.sees("1 trace is left out").sees("A storm came")

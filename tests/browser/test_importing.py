"""Uploads that need an answer from the user, and publishing."""

import json

from sanso import Rubric, api
from sanso.store.runs import list_runs
from sanso.store.traces import read_works
from tests.support.works import import_run


def test_the_user_picks_the_encoding_and_the_fields(tab, server_store, experiment):
    run = import_run(experiment)
    tab.open(f"runs?run={run.id}").click("Import works")
    table = "no,output,shop\n7,It costs 5円,林\n".encode("cp932")
    tab.page.locator("input[type=file]").set_input_files(
        {"name": "o.csv", "mimeType": "text/csv", "buffer": table}
    )
    tab.sees("can be read in two ways").sees("5‰~").page.get_by_text("(Shift_JIS)").click()
    tab.sees("Pick the field that holds the text").select("The text to judge", "output").select(
        "Each work's id", "no"
    )
    tab.fill("Experiment", experiment)
    tab.click("Import").sees("1 work was added")
    (work,) = read_works(server_store, list_runs(server_store, run.experiment_id)[0]).works
    assert (work.id, work.text, work.inputs) == ("7", "It costs 5円", {"shop": "林"})


def test_a_frozen_judge_is_checked_and_published(tab, server_store, experiment, provider):
    provider.script = lambda call: (
        call.answer(4) if call.criterion else json.dumps({"rationale": "", "result": 4})
    )
    run = import_run(experiment)
    rubric = Rubric.from_data({"checks": {"non_empty": True}, "quality": {"criteria": {"clear": "Clear?"}}})
    api.freeze(api.judge(run.id, rubric=rubric, model="gateway:/judge").run_id, name=experiment)
    tab.open(f"tune?run={run.id}").click("Freeze").click("Publish…").sees("It is a code check.")
    tab.click("Check that they score as Sanso does").sees("The same score on 3 of 3 works.")
    tab.click("Publish").sees("1 judge is registered")
    assert [s.scorer_name for s in server_store.tracing.store.list_scorers(run.experiment_id)] == ["clear"]

    reworded = Rubric.from_data({"quality": {"criteria": {"clear": "Lucid?"}}})
    api.freeze(run.id, name=f"{experiment}-2", rubric=reworded, model="gateway:/judge")
    tab.click("Refresh").click("Freeze").click("Publish…").sees("any monitoring runs at once: clear.")

"""Freezing and comparing, through a real MLflow server and its gateway."""

from playwright.sync_api import expect

from sanso import api
from sanso.domain.rubric.edits import set_value
from tests.support.versions import RUBRIC, version_run, writer


def test_from_freezing_and_a_prompt_edit_to_the_comparison(tab, server_store, experiment, provider):
    provider.script = writer
    run = version_run(server_store, experiment)
    api.judge(run.id, rubric=RUBRIC, model="gateway:/judge")
    tab.open(f"tune?run={run.id}").click("Freeze").fill("Name", experiment).click("Freeze it")
    tab.sees("not yet calibrated").go("Compare").sees("edit the prompt to make a new one")
    provider.take()

    tab.click("Edit the prompt").fill("Prompt writer", "Write vividly about {{topic}}.")
    tab.click("Generate and compare").sees("Name the model to generate with")
    tab.fill("Model that writes", "gateway:/judge")
    expect(tab.field("Judge")).to_have_value(f"Frozen: {experiment}")
    tab.scope.get_by_text("Add inputs").click()
    table = {"name": "more.csv", "mimeType": "text/csv", "buffer": b"topic\nfog\n"}
    tab.scope.locator("input[type=file]").set_input_files(table)
    tab.sees("1 of 1 rows are new").click("Generate and compare")
    tab.sees("is better than").sees("+2.00 over 7 pairs").sees(f"frozen as {experiment} · not yet calibrated")
    assert sum(not call.criterion for call in provider.take()) == 8

    tab.click("Prompt")
    expect(tab.page.locator("ins")).to_contain_text("vividly")
    tab.click("Pairs").sees("voice is 2 here.").sees("voice is 4 here.").click("pace").sees("pace is 4 here.")
    tab.page.reload()
    tab.sees("+2.00 over 7 pairs")
    assert provider.take() == []

    tab.click("Dismiss").go("Tune").fill("voice", "Is it loud?").click("Open").click("Frozen judge")
    tab.select("Frozen judge", experiment).click("Fork it")
    expect(tab.field("voice")).to_have_value("Has it a voice?")


def test_two_judges_are_refused_until_one_judges_both(tab, server_store, experiment, provider):
    stricter = set_value(RUBRIC, ("quality", "criteria", "voice", "text"), "Has it a rare voice?")
    old, new = (
        version_run(server_store, experiment),
        version_run(server_store, experiment, 7, "ALWAYS 4", "v2"),
    )
    first = api.judge(old.id, rubric=RUBRIC, model="gateway:/judge").run_id
    second = api.judge(new.id, rubric=stricter, model="gateway:/judge").run_id
    provider.take()
    tab.open(f"compare?run={old.id}&compare={first},{second}").sees("no winner is named").never_sees("better")
    expect(tab.page.locator("ins")).to_contain_text("rare")
    assert provider.take() == []

    tab.sees("28 calls").click("Re-judge alike").sees("v2 is better than v1")
    assert ["ALWAYS 4" in call.text and "rare" not in call.prompt for call in provider.take()] == [True] * 28
    tab.click("Unpaired (1)").sees("Title 6")

    tab.open(f"compare?run={old.id}&compare={old.id},{new.id}").sees("Judge these first")
    tab.select("Judge", "The draft").click("Judge and compare").sees("v2 is better than v1")

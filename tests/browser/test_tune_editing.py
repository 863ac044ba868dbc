"""Tune does what the user did, and loses nothing."""

import pytest
from playwright.sync_api import expect

from sanso import api
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from sanso.store.registry import list_versions
from tests.support.works import import_run

COHERENCE = "Narrative coherence · narrative_coherence"


@pytest.fixture
def tune(tab, experiment):
    return tab.open(f"tune?run={import_run(experiment, 2).id}")


def test_the_yaml_box_exports_what_it_holds_and_reopens_on_the_rubric(tune):
    written = tune.click("YAML").field("YAML").input_value()
    tune.field("YAML").fill(written + "# one more line\n")
    with tune.page.expect_download() as download:
        tune.button("Export").click()
    assert download.value.path().read_text() == written + "# one more line\n"

    tune.field("YAML").fill("abandoned")
    tune.page.keyboard.press("Escape")
    tune.page.get_by_role("button", name="YAML").click()
    tune.sees("Bring back the text")
    expect(tune.field("YAML")).to_have_value(written)
    tune.click("Bring back the text that was not applied")
    expect(tune.field("YAML")).to_have_value("abandoned")


def test_saving_keeps_each_note_and_is_no_step_to_undo(tune, server_store, experiment):
    original = tune.field(COHERENCE).input_value()
    tune.fill(COHERENCE, "Edited")
    for number, note in enumerate(["first", "second"], 1):
        tune.click("Save").field("Name").fill(experiment)
        tune.field("What changed").fill(note)
        tune.page.keyboard.press("Enter")
        tune.sees(f"Saved as {experiment}@{number}").settle()
    assert [version.message for version in list_versions(server_store, experiment)] == ["second", "first"]
    tune.click("Undo")
    expect(tune.field(COHERENCE)).to_have_value(original)
    expect(tune.page.locator(".st-key-outline b")).to_have_text(experiment)


def test_an_emptied_criterion_gets_its_text_back(tune):
    original = tune.field(COHERENCE).input_value()
    tune.fill(COHERENCE, "").sees("A criterion cannot be empty")
    expect(tune.field(COHERENCE)).to_have_value(original)


def test_values_and_a_condition_are_chosen_and_told_in_words(tune, provider):
    tune.click("Settings").click("A range").field("Highest").fill("10")
    tune.click("Apply").sees("Values of Narrative coherence").sees("Last preview")
    asked = [call.prompt for call in provider.take() if call.criterion == "narrative_coherence"]
    assert ["to 10 (highest)" in prompt for prompt in asked] == [True, True]

    tune.click("Settings").select("Only for works with", "episode_role").select("equal to", "prologue")
    tune.click("Apply").sees("It is only for works whose episode_role is prologue, and this run has none.")
    expect(tune.page.locator(".criterion.current .flag")).to_be_visible()
    tune.sees("Values: 1 to 10 · Only for works whose episode_role is prologue")


def test_a_yes_no_rubric_shows_its_verdicts_and_a_criterion_chooses_its_inputs(tab, experiment, provider):
    works = [Work("w", f"Refunded, {experiment}.", {"question": "My money?", "order": "A17"})]
    run = api.import_works(works, experiment=experiment, name="replies")
    rubric = Rubric.from_data({"name": "mine", "requirement": {"criteria": {"true": "True? ALWAYS no"}}})
    api.judge(run.id, rubric=rubric, model="gateway:/judge", name="first try")
    tab.open(f"tune?run={run.id}").sees("mine started from the rubric of first try").click("Preview")
    tab.sees("true is no here.").sees("0 of 1 pass")

    provider.take()
    tab.click("Settings").page.get_by_text("Its judge sees inputs of its own").click()
    tab.settle().select("Inputs that its judge sees", "order").field("Label").click()
    tab.click("Apply").sees("Inputs: order").sees("none of 1 moved")
    assert [("A17" in call.prompt, "My money?" in call.prompt) for call in provider.take()] == [(True, False)]


def test_a_click_counts_before_the_page_has_all_of_its_scripts(tab, experiment):
    held = []
    tab.page.route("**/BidiComponent.*.js", lambda route: held.append(route))
    tab.page.goto(f"{tab.url}/tune?run={import_run(experiment, 1).id}")
    tab.button("Remove").click()
    tab.sees("Last preview")
    [script] = held
    script.continue_()
    tab.sees("Removed Narrative coherence").settle().click("Undo")
    expect(tab.field(COHERENCE)).to_be_visible()

"""The tuning loop, through a real MLflow server and its gateway."""

from collections import Counter

import pytest
from playwright.sync_api import expect

from sanso.store.runs import list_runs
from sanso.store.traces import trace_infos
from tests.support import servers
from tests.support.works import import_run

COHERENCE = "Narrative coherence · narrative_coherence"


@pytest.fixture
def run(server_store, experiment):
    return import_run(experiment)


@pytest.fixture
def tune(tab, run, provider):
    """The Tune page after a first preview."""
    tab.open(f"tune?run={run.id}").click("Preview").sees("Calls: 42 ")
    assert len(provider.take()) == 42
    return tab


def test_each_edit_pays_only_for_what_it_changed(tune, provider):
    tune.fill(COHERENCE, "Is it clear? ALWAYS 5").sees("of 3 scores, 3 went up and 0 down")
    assert Counter(call.criterion for call in provider.take()) == {"narrative_coherence": 3}
    tune.sees("narrative_coherence is 5 here.")
    expect(tune.page.locator("ins").first).to_contain_text("ALWAYS 5")

    tune.click("Scale and anchors").fill("Quality scale", "Be harsh. ALWAYS 1").sees(
        "of 24 scores, 0 went up and 21 down"
    )
    assert len(provider.take()) == 24

    tune.click("Undo").sees("of 3 scores, 3 went up").click("Undo").sees("Every score is already paid for")
    tune.click("History").sees("of 24 scores, 0 went up and 21 down").click("Go back here").sees("current")
    expect(tune.field("Quality scale")).to_have_value("Be harsh. ALWAYS 1")
    assert provider.take() == []


@pytest.mark.parametrize("target", ["Preview", "Characterization", "Evaluate", "History", "Scores"])
def test_typing_and_clicking_at_once_keeps_both(tune, provider, target):
    tune.field(COHERENCE).click()
    tune.page.keyboard.press("Control+End")
    tune.page.keyboard.type(" ALWAYS 5")
    tune.button(target).click()
    if target == "Evaluate":
        tune.sees("Evaluate the whole run").click("Start").sees("Dismiss").click("Dismiss")
    elif target == "Scores":
        tune.sees("has not been judged yet").go("Tune")
    elif target == "History":
        tune.sees("1. Narrative coherence")
    elif target == "Characterization":
        tune.sees("Characterization · characterization")
    tune.sees("of 3 scores, 3 went up")
    calls = provider.take()
    assert len(calls) == 3
    assert all("ALWAYS 5" in call.prompt for call in calls)


def test_results_fill_in_while_the_user_types_on(tab, run, provider):
    import asyncio

    release = asyncio.Event()

    async def hold_one_work(call):
        while call.text.startswith("Story 2") and not release.is_set():
            await asyncio.sleep(0.05)

    provider.script = hold_one_work
    tab.open(f"tune?run={run.id}").button("Preview").click()
    tab.field(COHERENCE).fill("Half a thought")
    tab.sees("28 of 42 calls")
    expect(tab.page.locator(".js-plotly-plot").filter(has_text="×").first).to_be_visible()
    release.set()
    tab.sees("Calls: 42 ")
    expect(tab.field(COHERENCE)).to_have_value("Half a thought")


def test_criteria_can_be_added_renamed_moved_and_removed(tune, provider):
    tune.click("Add a criterion").fill("Name", "会話・間 (pace)").fill(
        "What the judge is asked", "Is the talk alive?"
    )
    tune.click("Add").sees("Calls: 3 ")
    assert {call.criterion for call in provider.take()} == {"会話・間 (pace)"}

    tune.click("Settings").fill("Name", "talk").click("Requirement").click("Apply").sees(
        "Moved talk to Requirement"
    )
    tune.sees("Calls: 3 ")
    assert [(call.criterion, call.yes_no) for call in provider.take()] == [("talk", True)] * 3

    tune.click("Remove").sees("Removed talk").click("Checks and task").fill(
        "Length limit in characters", "10"
    )
    tune.sees("0 turned to Yes and 3 to No")
    tune.fill("Length limit in characters", "ten").sees("must be a whole number")
    tune.fill("Length limit in characters", "").page.reload()
    expect(tune.field("Length limit in characters")).to_have_value("")
    assert provider.take() == []


def test_bad_yaml_is_refused_and_kept_and_versions_are_saved(tune, experiment):
    tune.click("YAML").fill("YAML", "quality: [oops").click("Apply").sees("Bad YAML at line 1")
    expect(tune.field("YAML")).to_have_value("quality: [oops")
    tune.fill("YAML", "quality:\n  criteria:\n    no: Is it fine?").click("Apply").sees("Calls: 3 ")

    tune.click("Save").fill("Name", experiment).click("Save this version").sees(f"Saved as {experiment}@1")
    tune.click("Open").select("A preset or a saved version", "first-episode-ja").click(
        "Use this rubric"
    ).sees("冒頭の引き")
    tune.sees("Calls: 42 ").click("Open").select("A preset or a saved version", f"{experiment}@1").click(
        "Use this rubric"
    )
    expect(tune.field("no")).to_have_value("Is it fine?")
    tune.click("YAML")
    with tune.page.expect_download() as download:
        tune.button("Export").click()
    assert "'no': Is it fine?" in download.value.path().read_text()


def test_the_prompt_tab_shows_what_was_sent(tab, run, provider):
    tab.open(f"tune?run={run.id}").click("Preview").sees("Calls: 42 ").click("Prompt")
    [sent] = [
        c for c in provider.calls if c.criterion == "narrative_coherence" and c.text.startswith("Story 0")
    ]
    assert tab.page.locator(".sanso pre").all_text_contents()[:2] == [
        m["content"] for m in sent.body["messages"]
    ]


def test_a_large_preview_asks_first(tab, server_store, experiment, provider):
    tab.open(f"tune?run={import_run(experiment, 25).id}").click("On 10 works").fill("How many of", "25")
    tab.page.keyboard.press("Escape")
    tab.settle().click("Preview").sees("This is a large preview: 350 calls")
    assert provider.calls == []
    tab.button("Run it").click()
    tab.sees("Calls: 350 ")


def test_an_evaluation_goes_on_after_the_tab_is_closed(new_tab, dashboard, server_store, run, provider):
    provider.delay = 2
    first = new_tab(dashboard.url).open(f"tune?run={run.id}").click("Evaluate").sees("42 calls, about")
    first.button("Start").click()
    first.sees("Cancel").page.close()

    second = (
        new_tab(dashboard.url).open("runs").sees("Calls: 42 ").click("Open").sees("Judged by gateway:/judge")
    )
    second.sees("3 of 3 pass")
    [evaluation] = [other for other in list_runs(server_store, run.experiment_id) if other.is_evaluation]
    assert [len(info.assessments) for page in trace_infos(server_store, evaluation) for info in page] == [
        16
    ] * 3
    assert [len(info.assessments) for page in trace_infos(server_store, run) for info in page] == [0] * 3


def test_a_cancelled_evaluation_is_never_offered_as_whole(tab, server_store, run, provider):
    provider.delay = 8
    tab.open(f"tune?run={run.id}").click("Evaluate").button("Start").click()
    tab.sees("0 of 42 calls").button("Cancel").click()
    tab.sees("Cancelled.").click("Dismiss").go("Scores").sees("has not been judged yet")
    [stopped] = [other for other in list_runs(server_store, run.experiment_id) if other.is_evaluation]
    assert (stopped.status, stopped.name[:12]) == ("KILLED", "[incomplete]")


def test_two_tabs_never_overwrite_each_other_unseen(tune, new_tab, dashboard, run):
    other = new_tab(dashboard.url).open(f"tune?run={run.id}")
    tune.fill(COHERENCE, "Mine").sees("Calls: 3 ")
    other.fill(COHERENCE, "Theirs").sees("Another tab changed this text too").click("Undo")
    expect(other.field(COHERENCE)).to_have_value("Mine")


def test_a_draft_survives_a_page_change_a_reload_and_a_restart(new_tab, home, mlflow_server, run, provider):
    own = servers.dashboard(home, MLFLOW_TRACKING_URI=mlflow_server.url, SANSO_MODEL="gateway:/judge")
    try:
        tab = new_tab(own.url).open(f"tune?run={run.id}").fill(COHERENCE, "Kept").sees("Calls: 42 ")
        tab.sees("Judge the earlier wording too: 3 calls").go("Runs").go("Tune")
        expect(tab.field(COHERENCE)).to_have_value("Kept")
        own.stop()
        own.start()
        provider.take()
        tab.open(f"tune?run={run.id}").sees("Every score is already paid for")
        expect(tab.field(COHERENCE)).to_have_value("Kept")
        assert provider.calls == []
    finally:
        own.stop()

"""Rate keeps what was typed, on any scale."""

import pytest
from playwright.sync_api import expect

from sanso import api
from sanso.domain.rubric import Rubric
from sanso.store.traces import read_works
from sanso.workflows.annotations import Annotations
from tests.support import servers
from tests.support.proxy import Proxy
from tests.support.works import import_run

SCALES = {
    "ten": {"from": 1, "to": 10},
    "one": {"from": 1, "to": 10},
    "share": {"from": 0, "to": 1, "step": 0.1},
    "percent": {"from": 0, "to": 100},
    "ready": ["rewrite", "edit", "send"],
}


@pytest.fixture
def rate(tab, experiment, provider):
    def start(criteria):
        provider.script = lambda call: call.answer(1)
        tab.run = import_run(experiment, 3)
        api.judge(
            tab.run.id, rubric=Rubric.from_data({"quality": {"criteria": criteria}}), model="gateway:/judge"
        )
        tab.open(f"rate?run={tab.run.id}").field("Your name").fill("Ann")
        tab.page.keyboard.press("Enter")
        expect(tab.page.locator("[data-row].current")).to_be_visible()
        return tab.settle()

    return start


def press(tab, *keys):
    for key in keys:
        tab.page.keyboard.press(key)
    return tab


def stored(store, run):
    ratings = Annotations(store, run, read_works(store, run).works).ratings
    return {rating.criterion: (rating.value, rating.note) for rating in ratings}


def test_any_scale_is_typed_and_a_note_goes_with_the_last_score(rate, server_store):
    tab = rate({name: {"text": "?", "values": values} for name, values in SCALES.items()})
    press(tab, "1", "0", "/", *"top", "Enter", "1", ".", "7", "8", "5", "1", "Backspace", "3", "Enter")
    tab.sees("Change my scores")
    assert stored(server_store, tab.run) == {
        "ten": (10, "top"), "one": (1, ""), "share": (0.7, ""), "percent": (85, ""), "ready": ("send", ""),
    }  # fmt: skip


def test_nothing_is_lost_or_skipped_and_a_rating_can_be_withdrawn(rate, new_tab, server_store):
    tab = rate({"clear": "Is it clear?"})
    score = tab.page.get_by_role("radiogroup", name="clear").get_by_label("4")
    press(tab, "4").click("Next").sees("Work 2")
    expect(score).not_to_be_checked()
    tab.click("Previous").sees("Work 1")
    expect(score).to_be_checked()

    tab.go("Runs").go("Rate")
    expect(score).to_be_checked()
    press(tab, "Enter").sees("Next work").settle().button("Next work").dblclick()
    tab.sees("Work 2").settle().sees("Work 2").sees("has rated 1 of 3")
    assert stored(server_store, tab.run) == {"clear": (4, "")}

    tab.click("Previous")
    expect(score).to_be_checked()
    press(tab, "Backspace", "Enter").sees("has rated 0 of 3")
    assert stored(server_store, tab.run) == {}

    other = new_tab(tab.url).open(f"rate?run={tab.run.id}")
    expect(other.field("Your name")).to_have_value("")
    other.fill("Your name", "Bo").click("Start rating").sees("Bo has rated")
    tab.page.reload()
    expect(tab.field("Your name")).to_have_value("Ann")


def test_a_criterion_added_after_finishing_is_offered(rate, server_store):
    tab = rate({"clear": "Is it clear?"})
    for number in 1, 2, 3:
        press(tab.sees(f"Work {number}").settle(), "2", "Enter").sees("Next work").settle()
        press(tab, "Enter", "Enter")
    tab.sees("You have rated every work.").go("Tune").click("Add a criterion").fill("Name", "pace")
    tab.fill("What the judge is asked", "Is it brisk?").click("Add").sees("Added pace").go("Rate")
    tab.sees("pace: 3 works").click("Rate these").sees("has rated 0 of 3").sees("Is it brisk?")
    press(tab, "5", "Enter").sees("has rated 1 of 3")
    assert stored(server_store, tab.run) == {"clear": (2, ""), "pace": (5, "")}


def test_scores_stay_while_mlflow_is_down(new_tab, home, mlflow_server, server_store, experiment):
    run = import_run(experiment, 2)
    with Proxy(mlflow_server.url) as proxy:
        dashboard = servers.dashboard(home, MLFLOW_TRACKING_URI=proxy.url)
        try:
            tab = new_tab(dashboard.url).open(f"rate?run={run.id}").fill("Your name", "Ann")
            tab.click("Start rating").sees("has rated 0 of 2")
            proxy.is_down = lambda path: True
            press(tab, "y", "Enter").sees("Cannot reach MLflow").settle()
            proxy.is_down = lambda path: False
            tab.click("Refresh")
            expect(tab.page.get_by_role("radio", name="Yes").first).to_be_checked()
            tab.click("Save").sees("has rated 1 of 2")
        finally:
            dashboard.stop()
    assert list(stored(server_store, run).values()) == [("yes", "")]

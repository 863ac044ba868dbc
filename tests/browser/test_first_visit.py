"""A newcomer's first minutes: no key, no server and no settings."""

import pytest
from playwright.sync_api import expect

from sanso.store.runs import list_experiments
from tests.support import servers
from tests.support.provider import refusal
from tests.support.works import import_run


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    server = servers.dashboard(tmp_path_factory.mktemp("fresh"))
    yield server
    server.stop()


def test_the_first_screen_shows_recorded_results_and_an_edit_can_be_replayed(new_tab, fresh):
    tab = new_tab(fresh.url).open().sees("Recorded verdicts, model-labelled").sees("mean of 6 works")
    expect(tab.page.locator(".js-plotly-plot")).to_contain_text("Table for Four")

    tab.go("Tune").click("Replay a recorded edit").sees("of 9 scores").sees(
        "Recorded verdicts, model-labelled"
    )
    expect(tab.page.locator(".sanso article")).to_have_count(9)
    expect(tab.page.locator(".sanso article").first).to_have_class("moved")


def test_a_japanese_browser_gets_the_japanese_sample(new_tab, fresh):
    new_tab(fresh.url, locale="ja-JP").open().sees("国境の湯は四十二度").sees("冒頭の引き")


def test_local_models_are_offered_with_their_size_and_a_missing_key_is_named(new_tab, fresh):
    tab = new_tab(fresh.url).open().click("Choose a model").fill("Model", "o4-mini").click("Use this model")
    tab.sees("Set OPENAI_API_KEY").click("On this computer").sees("too small to trust")
    tab.field("A model below").click()
    tab.sees("Qwen/Qwen3-4B-Instruct-2507 · 8 GB")


def test_connecting_by_address_and_checking_a_gateway_model(
    new_tab, fresh, server_store, experiment, provider
):
    import_run(experiment, name="my own run")
    tab = new_tab(fresh.url).open().click("Connect")
    tab.fill("Address", f"127.0.0.1:{servers.free_port()}").click("Connect").sees("Cannot reach MLflow")
    tab.fill("Address", server_store.uri.removeprefix("http://")).click("Connect").sees(
        "my own run has not been judged"
    )
    assert not [name for name in list_experiments(server_store).values() if name.startswith("Sample")]

    tab.click("Choose a model").select("Endpoint", "judge (openai/scripted)").click("Use this model")
    tab.sees("A plain call and a judge call both work")
    assert [bool(call.criterion) for call in provider.take()] == [False, True]

    provider.script = lambda call: refusal(401, "Incorrect API key provided")
    tab.click("Check the connection").sees("The key is missing, wrong or not allowed")
    tab.click("Connect").click("Back to the embedded store").sees("Recorded verdicts")


def test_an_unreachable_mlflow_is_named_without_its_password(new_tab, home):
    address = f"127.0.0.1:{servers.free_port()}"
    server = servers.dashboard(home, MLFLOW_TRACKING_URI=f"http://me:hunter22@{address}")
    try:
        tab = new_tab(server.url).open("tune").sees(f"Cannot reach MLflow at http://{address}")
        assert "hunter22" not in tab.page.content() + server.log.read_text()
    finally:
        server.stop()

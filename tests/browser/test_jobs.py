"""A job's card, with a provider that hangs or fails, across connections and restarts."""

import pytest

from sanso.store import drafts
from tests.support import servers
from tests.support.provider import hang, refusal
from tests.support.works import import_run


@pytest.fixture
def own_dashboard(home, store, provider):
    server = servers.dashboard(home, SANSO_MODEL="openai:/m", OPENAI_BASE_URL=provider.url)
    yield server
    server.stop()


def evaluate(tab):
    tab.click("Evaluate").button("Start").click()
    return tab


def test_a_job_says_why_it_waits_and_outlives_a_connection(new_tab, own_dashboard, mlflow_server, provider):
    run, other = import_run("e", 1, "mine"), import_run("other", 1, "unrelated")
    drafts.remember("run embedded", other.id)
    tab = new_tab(own_dashboard.url).open(f"tune?run={run.id}")
    tab.click("openai:/m").fill("Most calls at once", "3").click("Use this model").sees("both work")

    provider.script = hang
    evaluate(tab).sees("no answer for")
    assert provider.in_flight == 3
    tab.page.get_by_test_id("stSidebar").get_by_role("button", name="Connect", exact=False).last.click()
    tab.field("Address").fill(mlflow_server.url)
    tab.button("Connect").click()
    tab.sees(f"MLflow: {mlflow_server.url}").sees("MLflow: embedded").never_sees("both work")
    tab.button("Cancel").click()
    tab.sees("Cancelled.").click("Dismiss")

    provider.script = lambda call: refusal(400, "Odd request")
    tab.click("Connect").click("Back to the embedded store").open(f"tune?run={run.id}")
    evaluate(tab).sees("(HTTP 400: Odd request)").sees("Open")
    tab.click("Connect").fill("Address", mlflow_server.url).click("Connect").sees(
        f"MLflow: {mlflow_server.url}"
    )
    tab.click("Open").never_sees(f"MLflow: {mlflow_server.url}").sees("Retry failed")
    assert f"run={run.id}" in new_tab(own_dashboard.url).open("scores").page.url


def test_a_restart_says_what_it_stopped(new_tab, own_dashboard, provider):
    provider.script = hang
    tab = new_tab(own_dashboard.url).open(f"tune?run={import_run('e', 1).id}")
    evaluate(tab).sees("0 of ")
    own_dashboard.stop()
    own_dashboard.start()
    new_tab(own_dashboard.url).open().sees("Evaluate works").sees("Sanso was restarted while this ran")

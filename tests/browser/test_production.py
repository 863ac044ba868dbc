"""A support bot's traces, on the same pages as any others, within a budget."""

import pytest

from sanso.store.runs import list_runs
from sanso.store.selections import experiment_id_of
from tests.support import servers
from tests.support.chat_app import run_app


@pytest.fixture
def own_dashboard(home, mlflow_server):
    """A cap would hold up other tests on the shared one."""
    server = servers.dashboard(home, MLFLOW_TRACKING_URI=mlflow_server.url, SANSO_MODEL="gateway:/judge")
    yield server
    server.stop()


def test_select_then_judge_within_a_cap(new_tab, own_dashboard, server_store, experiment, provider):
    run_app("support_bot", server_store.uri, experiment, provider, 6)
    tab = new_tab(own_dashboard.url).open("runs").click("Select traces").select("Experiment", experiment)
    tab.sees("12 traces of 12").select("Prompt version", f"{experiment}@2").sees("6 traces of 6")
    tab.fill("Random sample of", "3").sees("3 traces of 6").fill("Name of the new run", "This week")
    tab.click("Save as a run").sees("Tune a rubric on this run")
    (run,) = list_runs(server_store, experiment_id_of(server_store, experiment))
    assert (run.name, run.size, run.prompts) == ("This week", 3, [f"{experiment}@2"])

    tab.go("Tune").sees("Understanding").sees("(cost: unknown)")
    tab.click("Price and spending cap").fill("Pause any job", "0.095").click("Save").sees("cap cannot work")
    tab.fill("Input", "0").fill("Output and reasoning", "500").click("Save").sees("(cost: about $4.50)")

    tab.click("Preview").sees("Paused at the spending cap, with $0.10 spent.")
    assert len(provider.calls) == 10
    tab.click("Resume for $0.095 more").sees("with $0.20 spent").click("Cancel").sees("cost: $0.20")

    tab.click("Price · cap $0.095 a job").fill("Pause any job", "0.065").click("Save")
    tab.click("Evaluate").sees("10 calls, about").sees("(cost: about $0.10)").button("Start").click()
    tab.sees("Paused at the spending cap, with $0.07 spent.")
    tab.button("Resume for $0.065 more").click()
    tab.sees("Calls: 10 · tokens: 1,000 in, 200 out · cost: $0.10")
    assert len({call.prompt for call in provider.calls}) == len(provider.calls) == 30

    for page in "Runs", "Tune", "Scores":
        assert "episode" not in tab.go(page).page.inner_text("body").lower()

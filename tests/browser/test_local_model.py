"""A real model's verdict, from the download to the plot."""

import re

from playwright.sync_api import expect

from sanso import api
from sanso.domain.rubric import Rubric
from tests.support import servers
from tests.support.works import import_run

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def test_a_local_model_gives_a_real_verdict(new_tab, home, store, cli, provider, tmp_path):
    assert cli("download", MODEL).status == 0
    run = import_run("local", 1)
    server = servers.dashboard(home)
    try:
        tab = new_tab(server.url).open(f"tune?run={run.id}").click("YAML")
        tab.fill("YAML", "quality: {criteria: {clarity: Is the text clear to a reader}}").click("Apply")
        tab.click("Choose a model").click("On this computer").click("Use this model").click("Preview")
        expect(tab.page.get_by_text("Last preview: Calls: ")).to_be_visible(timeout=600_000)
        expect(tab.page.locator(".js-plotly-plot").first).to_contain_text(re.compile(r"[1-5]\.00"))
        expect(tab.page.get_by_text("A plain call and a judge call both work")).to_be_visible(timeout=600_000)
    finally:
        server.stop()

    rubric = Rubric.from_data({"quality": {"criteria": {"clarity": "Is the text clear to a reader"}}})
    done = api.judge(run.id, rubric=rubric, model=f"local:/{MODEL}")
    [verdict] = api.scores(done.run_id).to_dict("records")
    assert (done.calls, done.cached, verdict["status"]) == (0, 1, "ok")
    assert verdict["value"] in (1, 2, 3, 4, 5)
    assert provider.calls == []


def test_nothing_is_downloaded_unasked(store, cli):
    result = cli(
        "judge", import_run("local", 1).id, "--rubric", "first-episode-en", "--model", "local:/nobody/nothing"
    )
    assert result.status == 1
    assert "sanso download nobody/nothing" in result.error

"""The method's whole study, in Japanese: from a notebook's run to a verdict and the Markdown table."""

import json

from playwright.sync_api import expect

from sanso.base.i18n import _, speaking
from tests.support.notebook import run_module
from tests.support.study_notebook import PREMISES, PROMPT
from tests.support.versions import writer


def script(call):
    if call.criterion or call.drafts_inputs or call.body["model"] == "pen":
        return writer(call)
    return json.dumps({"result": 3, "rationale": "普通です。"})  # to MLflow's own judges


def downloaded(tab, label):
    with tab.page.expect_download() as download:
        tab.button(label).click()
    return download.value.path().read_text("utf-8")


def test_from_a_notebooks_run_to_a_verdict_and_the_table(
    new_tab, dashboard, server_store, experiment, provider
):
    provider.script = script
    run = run_module(
        "study_notebook", experiment, MLFLOW_TRACKING_URI=server_store.uri, OPENAI_BASE_URL=provider.url
    )
    tab = new_tab(dashboard.url, locale="ja-JP")
    with speaking("ja"):
        tab.open(f"tune?run={run}")
        expect(tab.page.locator("textarea:visible").first).to_have_value("その人らしさが出ていますか。")
        tab.click(_("Freeze")).fill(_("Name"), experiment).click(_("Freeze it")).sees(_("not yet calibrated"))

        tab.go(_("Compare")).click(_("Edit the prompt"))
        expect(tab.field(_("Judge"))).to_have_value(_("Frozen: {name}", name=experiment))
        tab.fill(f"{experiment}-episode@1", PROMPT + "vivid").click(_("Generate and compare"))
        tab.sees("判断できず").sees("6組以上")
        expect(tab.page.locator("table.versions tbody tr")).to_have_count(3)
        expect(tab.page.get_by_test_id("stPlotlyChart")).to_have_count(0)

        tab.click(_("Draft more inputs")).click(_("Draft inputs")).sees("モデルが作成した入力が6件")
        tab.fill("protagonist", "夜勤の看護師")
        tab.scope.get_by_role("button", name=_("Remove"), exact=True).last.click()
        provider.take()
        tab.sees("モデルが作成した入力が5件").click(_("Generate and compare"))
        tab.sees("8ペア").sees("入力8件のうち5件は、モデルが作成したものです。")
        expect(tab.page.locator(".answer.better")).to_be_visible()
        written = [call.prompt for call in provider.take() if not call.criterion]
        assert sorted("vivid" in prompt for prompt in written if "夜勤の看護師" in prompt) == [False, True]
        assert len(written) == len(PREMISES) + 2 * 5

        table = downloaded(tab, _("This table as Markdown"))
        assert "| モデル作成の入力1 | 2.00 / 5 (2×2) | 4.00 / 5 (4×2) |" in table

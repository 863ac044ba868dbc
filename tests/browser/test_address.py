"""The address bar: Back, and a reload."""

from playwright.sync_api import expect

from tests.support.works import import_run


def test_back_takes_one_press_and_a_reload_keeps_the_language_and_the_tab(tab, experiment):
    tab.open(f"runs?run={import_run(experiment).id}").go("Tune").click("Characterization").click("History")
    tab.click("日本語").page.reload()
    expect(tab.page.get_by_role("tab", selected=True)).to_have_text("履歴")
    tab.settle().page.go_back()
    assert "/runs" in tab.page.url
    tab.sees("作品をインポート")

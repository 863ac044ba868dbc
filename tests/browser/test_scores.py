"""The Scores page."""

import re

from playwright.sync_api import expect

from sanso import api
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from tests.support import servers
from tests.support.notebook import run_cell
from tests.support.notebook_runs import notebook_run
from tests.support.works import import_run, make_works


def row(tab, title):
    return tab.page.locator(".sanso .scores tbody tr:visible").filter(has_text=title).first


def test_three_layers_with_an_error_a_no_and_a_false_quote(tab, server_store, experiment, provider):
    def script(call):
        match call.text[:7], call.criterion:
            case "Story 0", "characterization":
                return "I would rather not say."
            case "Story 1", "no_plot_spoilers":
                return call.answer("no", rationale="It tells the ending.")
            case "Story 1", "narrative_coherence":
                return call.answer(2, evidence=["The gate opened", "A dragon sneezed"])
        return call.answer("yes" if call.yes_no else 3)

    provider.script = script
    run = import_run(experiment)
    classic = [Work("w0", f"An old book, {experiment}.", title="Classic")]
    api.import_works(classic, experiment=experiment, name="classics", reference=True, attach_to=run.id)
    done = api.judge(run.id, rubric="first-episode-en", model="gateway:/judge")

    tab.open(f"?evaluation={done.run_id}").sees("1 verdict is an error").sees("2 of 3 pass").sees(
        "mean of 3 works"
    )
    expect(row(tab, "Title 0")).to_contain_text("3.00 (7 of 8)")
    expect(row(tab, "Title 0")).to_contain_text("error")
    expect(row(tab, "Title 1")).to_contain_text("2.882×1, 3×7")

    row(tab, "Title 1").locator(".cell").first.click()
    expect(tab.page.locator("mark")).to_have_text(["The gate opened"])
    expect(tab.page.locator("blockquote").filter(has_text="not in the text")).to_contain_text(
        "A dragon sneezed"
    )
    link = tab.settle().page.url
    tab.page.goto(link)
    tab.sees("A dragon sneezed").page.keyboard.press("Escape")

    tab.settle().page.locator(".js-plotly-plot .bartext", has_text="3×8").first.click(force=True)
    expect(tab.page.get_by_role("dialog")).to_contain_text("Story 2")
    tab.page.keyboard.press("Escape")

    tab.settle().click("Requirement").sees("It tells the ending.")
    expect(row(tab, "Classic")).to_contain_text("not run" * 5)
    tab.click("Diagnostic").sees("there is no mean")
    expect(tab.page.locator(".sanso .scores:visible")).not_to_contain_text("Mean")

    provider.reset()
    tab.click("Retry failed").sees("1 call, about").click("Start").sees("Calls: 1 ")
    tab.never_sees("is an error").sees("mean of 3 works")
    assert done.run_id not in tab.page.url

    with tab.click("Export").page.expect_download() as download:
        tab.button("Markdown").click()
    assert "| Title 1 | 2.88 | 2×1, 3×7 | 2 |" in download.value.path().read_text(encoding="utf-8")


def test_a_notebook_run_plots_with_no_call_once_its_criteria_have_layers(
    tab, server_store, experiment, provider
):
    run_id = run_cell("evaluate", server_store.uri, experiment)
    tab.open(f"?run={run_id}").sees("Choose a layer for each").never_sees("mean of")
    expect(tab.page.locator(".st-key-layer-of-wit input")).to_have_value("1-5")
    for name, layer in ("wit", "Quality"), ("gloom", "Diagnostic"):
        tab.page.locator(f".st-key-layer-of-{name}").get_by_text(layer).click()
    tab.click("Show the scores").sees("0 of 3 pass")

    expect(row(tab, "Ada")).to_contain_text("3.002×1, 4×1")
    expect(row(tab, "Bo")).to_contain_text("3.502×1, 5×1")
    expect(row(tab, "Cy")).to_contain_text("3.00 (1 of 2)")  # its 9 is off the scale
    assert provider.calls == []

    tab.page.get_by_text("Change the layers and values").click()
    tab.page.locator(".st-key-layer-of-wit input").fill("1-10")
    tab.click("Show the scores").sees("3.33 / 10")


def test_a_notebooks_judges_are_adopted_from_the_open_run(store, home, new_tab):
    asked = {"helpful": "Does {{ outputs }} help? Score 1 to 10."}
    run = notebook_run(store, asked, ["length"], helpful=[2, 4], safety=["yes", "no"], length=[10, 400])
    notebook_run(store, other=["yes"])
    server = servers.dashboard(home)
    try:
        tab = new_tab(server.url).open(f"tune?run={run.id}").click("Open").click("Notebook run")
        tab.sees("not a model's judgement: length.")
        tab.page.locator(".st-key-adopt-of-helpful").get_by_text("Quality").click()
        tab.click("Use its instructions").sees("Safety").click("YAML")
        expect(tab.scope.locator("textarea")).to_have_value(
            re.compile("to: 10.*Does the text help", re.DOTALL)
        )
    finally:
        server.stop()


def test_many_works_are_paged_and_searched(tab, server_store, experiment):
    rubric = Rubric.from_data({"quality": {"criteria": {"clarity": "Is it clear?"}}})
    run = api.import_works(make_works(45), experiment=experiment, name="many")
    done = api.judge(run.id, rubric=rubric, model="openai:/scripted")

    tab.open(f"?evaluation={done.run_id}").sees("mean of 45 works")
    expect(tab.page.locator(".sanso .scores tbody tr")).to_have_count(20)
    tab.page.get_by_test_id("stPagination").get_by_text("2", exact=True).click()
    tab.settle().fill("Search", "Title 44")
    expect(tab.page.locator(".sanso .scores tbody tr")).to_have_count(1)

    other = api.import_works(make_works(21), experiment=experiment, name="other")
    api.judge(other.id, rubric=rubric, model="openai:/scripted")
    tab.click("Refresh").select("Run", "other").sees("mean of 21 works")
    expect(tab.page.locator(".sanso .scores tbody tr")).to_have_count(20)


def test_users_text_stays_text(tab, dashboard, server_store, experiment, provider):
    odd = f'![x]({dashboard.url}/pixel) <img src="/pixel"><b>b</b> '
    odd += "$x$ {{ outputs }} **y** :red[z] :smile: =SUM(A1) 「あ・い」"
    provider.script = lambda call: call.answer(rationale=odd, evidence=[odd])
    run = api.import_works([Work(odd, odd, {odd: odd}, odd)], experiment=f"{experiment} {odd}", name=odd)
    rubric = Rubric.from_data({"name": odd, "quality": {"criteria": {odd: odd}}})
    done = api.judge(run.id, rubric=rubric, model="openai:/scripted", name=odd)
    requests = []
    tab.page.on("request", lambda request: requests.append(request.url))

    for path in f"?evaluation={done.run_id}", f"runs?run={run.id}", f"tune?run={run.id}":
        tab.open(path).page.locator(".sanso:visible, .js-plotly-plot").first.wait_for()
        tab.settle()
        assert tab.page.locator(".katex, img[src*=pixel]").count() == 0
        assert not {"b", "y", "z"} & set(tab.page.locator("b, strong, span").all_text_contents())
        assert "😄" not in tab.page.inner_text("body")
    tab.go("Scores").click(odd)
    expect(tab.page.locator(".prose")).to_have_text(odd)
    expect(tab.page.locator(".reasons p")).to_have_text(odd)
    assert not [url for url in requests if url.endswith("/pixel")]

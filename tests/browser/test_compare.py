"""Freezing and comparing, through a real MLflow server and its gateway."""

from playwright.sync_api import expect

from sanso import api
from sanso.domain.rubric.edits import set_value
from tests.support.provider import refusal
from tests.support.versions import RUBRIC, version_run, writer


def test_from_freezing_and_a_prompt_edit_to_the_comparison(tab, server_store, experiment, provider):
    provider.script = writer
    run = version_run(server_store, experiment)
    api.judge(run.id, rubric=RUBRIC, model="gateway:/judge")
    tab.open(f"tune?run={run.id}").click("Freeze").fill("Name", experiment).click("Freeze it")
    tab.sees("not yet calibrated").go("Compare").sees("edit the prompt to make a new one")
    provider.take()

    tab.click("Edit the prompt").fill("Prompt writer", "Write vividly about {{topic}}.")
    tab.click("Generate and compare").sees("Name the model to generate with")
    tab.fill("Model that writes", "gateway:/judge")
    expect(tab.field("Judge")).to_have_value(f"Frozen: {experiment}")
    tab.scope.get_by_text("Add inputs").click()
    table = {"name": "more.csv", "mimeType": "text/csv", "buffer": b"topic\nfog\n"}
    tab.scope.locator("input[type=file]").set_input_files(table)
    tab.sees("1 of 1 rows are new").click("Generate and compare")
    tab.sees("is better than").sees("+2.00 over 7 pairs").sees(f"frozen as {experiment} · not yet calibrated")
    assert sum(not call.criterion for call in provider.take()) == 8

    tab.click("Prompt")
    expect(tab.page.locator("ins")).to_contain_text("vividly")
    tab.click("Pairs").sees("voice is 2 here.").sees("voice is 4 here.").click("pace").sees("pace is 4 here.")
    tab.page.reload()
    tab.sees("+2.00 over 7 pairs")
    assert provider.take() == []

    tab.click("Dismiss").go("Tune").fill("voice", "Is it loud?").click("Open").click("Frozen judge")
    tab.select("Frozen judge", experiment).click("Fork it")
    expect(tab.field("voice")).to_have_value("Has it a voice?")


def test_two_judges_are_refused_until_one_judges_both(tab, server_store, experiment, provider):
    stricter = set_value(RUBRIC, ("quality", "criteria", "voice", "text"), "Has it a rare voice?")
    old, new = (
        version_run(server_store, experiment),
        version_run(server_store, experiment, 7, "ALWAYS 4", "v2"),
    )
    first = api.judge(old.id, rubric=RUBRIC, model="gateway:/judge").run_id
    second = api.judge(new.id, rubric=stricter, model="gateway:/judge").run_id
    provider.take()
    tab.open(f"compare?run={old.id}&compare={first},{second}").sees("no winner is named").never_sees("better")
    expect(tab.page.locator("ins")).to_contain_text("rare")
    assert provider.take() == []

    tab.sees("28 calls").click("Re-judge alike").sees("v2 is better than v1")
    assert ["ALWAYS 4" in call.text and "rare" not in call.prompt for call in provider.take()] == [True] * 28
    tab.click("Unpaired (1)").sees("Title 6")

    tab.open(f"compare?run={old.id}&compare={old.id},{new.id}").sees("Judge these first")
    tab.select("Judge", "The draft").click("Judge and compare").sees("v2 is better than v1")


def test_an_edit_stays_within_reach_and_gets_the_judge_just_frozen(tab, server_store, experiment, provider):
    run = version_run(server_store, experiment, model="gateway:/judge")
    other = version_run(server_store, f"{experiment}-other", 1, topic="something else")
    for source, name in (run, "a"), (run, "m"), (other, "z"):
        api.freeze(source.id, name=f"{name}-{experiment}", rubric=RUBRIC, model="gateway:/judge")
    tab.open(f"compare?run={run.id}").click("Edit the prompt")
    expect(tab.field("Judge")).to_have_value(f"Frozen: m-{experiment}")
    tab.click("Generate and compare").sees("compares it with itself")
    tab.fill("Prompt writer", " ").click("Only save").sees("The prompt is empty.")
    tab.fill("Prompt writer", "Write vividly about {{topic}}.").click("Only save").sees("Saved as")
    assert provider.take() == []

    provider.script = lambda call: refusal(400, "Not today")
    tab.page.reload()
    tab.click("Edit the prompt").click("Generate and compare").sees("Nothing could be generated")
    provider.script = writer
    tab.click("Edit the prompt")
    expect(tab.field("Prompt writer")).to_have_value("Write vividly about {{topic}}.")
    tab.click("Generate and compare").sees("@2 is better than v1")

    tab.click("Edit the prompt").fill("Length limit", "5000").fill("Its parameters", "temperature 0")
    expect(tab.button("Generate and compare")).to_be_disabled()
    tab.fill("Its parameters", "")
    expect(tab.field("Length limit")).to_have_value("5000")
    expect(tab.scope.locator("ins").last).to_contain_text("5,000")
    tab.click("Generate and compare").sees("Length experiment").sees("went from 200 to 5,000")


def test_a_first_prompt_for_an_imported_run_and_a_retry(tab, server_store, experiment, provider):
    works = [api.Work(f"w{i}", f"ALWAYS 2 {experiment} {i}", {"topic": f"topic {i}"}) for i in range(6)]
    run = api.import_works(works, experiment=experiment, name="imported")
    api.judge(run.id, rubric=RUBRIC, model="gateway:/judge")
    provider.script = lambda call: "???" if call.criterion == "on_topic" else writer(call)
    tab.open(f"compare?run={run.id}").click("Edit the prompt").sees("It can take these inputs: {{topic}}")
    tab.fill("The new prompt", "Write vividly about {{topic}}.").fill("Model that writes", "gateway:/judge")
    tab.click("Generate and compare").sees("is better than imported").sees("1 requirement undecided")
    expect(tab.page.get_by_test_id("stSidebar")).to_contain_text("6 errors")
    expect(tab.button("Retry failed")).to_be_visible()
    provider.reset()
    tab.go("Present").click("Retry failed")
    expect(tab.page.frame_locator("iframe").get_by_text("No requirement newly fails.")).to_be_visible()
    tab.go("Compare").sees("No requirement newly fails.")
    assert [call.criterion for call in provider.take()] == ["on_topic"] * 6


def test_the_same_works_under_each_rubric(tab, server_store, experiment):
    run = version_run(server_store, experiment, 2, opening="")
    classic = [api.Work("classic", "A classic.")]
    api.import_works(classic, experiment=experiment, name="references", reference=True, attach_to=run.id)
    for score in 5, 3, 2:
        rubric = set_value(RUBRIC, ("quality", "scale"), f"ALWAYS {score}")
        api.judge(run.id, rubric=rubric, model="gateway:/judge")
    tab.open(f"compare?run={run.id}").click("Show this run's 3 evaluations side by side")
    tab.sees("The same works under each judge")
    reference = tab.page.locator("table.versions tr").filter(has_text="◆ classic")
    expect(reference.locator("b")).to_have_text(["5.00", "3.00", "2.00"])


def test_nothing_lies_out_of_sight_on_a_phone(new_tab, dashboard, server_store, experiment, tmp_path):
    names = {"ALWAYS 2": "プロンプトの最初のバージョン", "ALWAYS 4": "プロンプトを書き直したバージョン"}
    runs = [version_run(server_store, experiment, 6, text, name) for text, name in names.items()]
    old, new = (api.judge(run.id, rubric=RUBRIC, model="gateway:/judge") for run in runs)
    hidden = """() => [...document.querySelectorAll('.sanso :is(td, th)')]
        .filter(c => c.getBoundingClientRect().right > innerWidth || c.scrollWidth > c.clientWidth + 1)
        .map(c => c.innerText)"""
    tab = new_tab(dashboard.url, locale="ja-JP", viewport={"width": 390, "height": 2400})
    tab.page.goto(f"{tab.url}/compare?compare={old.run_id},{new.run_id}&run={old.run_id}")
    for layer, word in ("品質", "4×2"), ("要件", "合格"), ("診断", "上昇"):
        tab.click(layer).sees(word)
        assert tab.page.evaluate(hidden) == []

    api.report(old.run_id, new.run_id, output=tmp_path / "report.html", language="ja")
    tab.page.goto((tmp_path / "report.html").as_uri())
    tab.page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert tab.page.evaluate(hidden.replace(".sanso", "#versions")) == []

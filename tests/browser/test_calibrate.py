"""Rating, agreement and the references' expectations, through a real MLflow server."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from sanso import api
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from tests.support.works import import_run

RUBRIC = Rubric.from_data({
    "requirement": {"criteria": {"safe": "Is it safe?"}},
    "quality": {"criteria": {"clear": "Is it clear? ALWAYS 2", "vivid": "Is it vivid? ALWAYS 3"}},
})  # fmt: skip


def judged_run(experiment, count):
    run = import_run(experiment, count, name="secret-version")
    api.judge(run.id, rubric=RUBRIC, model="gateway:/judge")
    return run


def start_rating(tab, run, name):
    return tab.open(f"rate?run={run.id}").fill("Your name", name).click("Start rating").sees("has rated")


@pytest.fixture
def reviewer(provider):
    """Answers the calls that are not a judge's."""

    def script(call):
        if "# Misjudgement" in call.prompt:
            found = "clear is 1" in call.prompt
            return json.dumps({"evidence": ["clear is 1"] * found, "score": "yes" if found else "no"})
        return None if call.criterion else '{"reason": "Too harsh.", "text": "Is it clear? ALWAYS 4"}'

    provider.script = script
    return provider


def test_a_blind_rating_survives_an_edit_and_a_new_evaluation(tab, new_tab, experiment):
    run = judged_run(experiment, 3)
    start_rating(tab, run, "Ann")
    for hidden in "secret-version", "Title", "is 2 here":
        tab.never_sees(hidden)
    text = tab.page.locator(".prose").inner_text()
    tab.page.keyboard.press("Enter")
    tab.sees("Score at least one criterion first.")
    for key in "n", "5", "ArrowUp", "/", *"Only 1 slip", "Enter", "Enter":
        tab.page.keyboard.press(key)
    tab.sees("clear is 2 here.").never_sees("vivid is 3 here.")
    other = start_rating(new_tab(tab.url), run, "Bo")  # reads the ratings again under Ann's open form
    tab.page.get_by_label("Audit of clear").select_option("invented")
    tab.click("Next work").sees("Work 2").sees("Ann has rated 1 of 3")

    expect(other.page.locator(".prose")).to_have_text(text)
    other.page.get_by_role("radiogroup", name="clear").get_by_label("3").check()
    other.click("Save").sees("Bo has rated 1 of 3")

    tab.go("Agreement").sees("raters: 2 · ratings: 3").sees("−2.00").sees("Only 1 slip").never_sees(
        "Reworded"
    )
    tab.page.locator("article").filter(has_text="Only 1 slip").get_by_text("Edit criterion").click()
    tab.click("Preview").sees("Last preview").fill("clear", "Is it lucid? ALWAYS 5")
    tab.sees("Agreement with people on clear (n = 1): exact 0% → 0%, mean gap 2.00 → 1.00")
    tab.click("Evaluate").click("Start").sees("Dismiss").click("Open").go("Agreement")
    tab.sees("ratings: 3").sees("+1.00").sees("Only 1 slip").sees("Reworded since it was rated: clear")
    tab.click("Audits").sees("Invents motives or causes")

    start_rating(tab, run, "Ann").sees("Work 2").click("Previous").sees("reworded since you rated")
    expect(tab.page.get_by_role("radiogroup", name="clear").get_by_label("5")).to_be_checked()


def test_uploaded_ratings_hold_works_out_and_lead_to_a_measured_rewrite(tab, experiment, reviewer, tmp_path):
    run = judged_run(experiment, 30)
    good = "work_id,rater,criterion,score\n" + "".join(f"w{i},Ann,clear,4\n" for i in range(30))
    tab.open(f"agreement?run={run.id}").sees("Not yet calibrated").click("Import ratings")
    for text, answer in (good + "w0,Bo,clear,7\n", "line 32: The score “7”"), (good, "Import 30 ratings"):
        (file := tmp_path / f"ratings-{len(text)}.csv").write_text(text)
        tab.page.locator("input[type=file]").set_input_files(file)
        tab.sees(answer)
    tab.click("Import 30 ratings").sees("Works: 30 · raters: 1").click("Dismiss").click("Export")
    with tab.page.expect_download() as download:
        tab.page.locator(".st-key-ratings-csv button:visible").click()
    assert Path(download.value.path()).read_text("utf-8-sig").count(",Ann,clear,4,") == 30

    tab.open(f"tune?run={run.id}&edit=clear").click("Calibration").sees("Held out")
    tab.click("Improve").sees("kappa goes from 0.00 to 1.00").click("Dismiss")
    expect(tab.field("clear")).to_have_value("Is it clear? ALWAYS 2")
    tab.click("Accept")
    expect(tab.field("clear")).to_have_value("Is it clear? ALWAYS 4")

    tab.fill("clear", "Is it clear? ALWAYS 3").sees("Last preview").click("Judge the rated works")
    tab.click("Dismiss")
    expect(tab.page.get_by_text("0.00 → 1.00")).to_have_count(2)


def test_expectations_run_again_on_each_edit(tab, experiment, reviewer):
    run = judged_run(experiment, 1)
    classic = [Work("classic", f"A classic of {experiment}.")]
    api.import_works(classic, experiment=experiment, name="references", reference=True, attach_to=run.id)
    api.expect(run.id, "classic", "at_least", score=2)
    reviewer.take()
    tab.open(f"tune?run={run.id}").click("Calibration").click("Add an expectation")
    tab.fill("What the judge must not do", "Gives up on it.").click("Add").sees("Never: Gives up on it.")
    assert reviewer.take() == []
    tab.click("Before → after").click("Preview").sees("References: 2 of 2 expectations met")
    tab.fill("clear", "Is it clear? ALWAYS 1").sees("classic: Never: Gives up on it.").click("Calibration")
    expect(tab.page.locator("blockquote")).to_contain_text("clear is 1")
    tab.page.locator("tr").filter(has_text="Gives up").get_by_text("Remove").click()
    tab.sees("for everyone?").click("Remove").never_sees("Gives up on it.")


def test_linked_feedback_counts_and_a_phone_shows_the_clicked_list(
    new_tab, dashboard, server_store, experiment, tmp_path
):
    run = judged_run(experiment, 14)
    rows = [f"w{i},Ann,{said}" for i in range(14) for said in (f"clear,{1 + i % 5}", "vivid,5", "thumbs,no")]
    (file := tmp_path / "ratings.csv").write_text("\n".join(["work_id,rater,criterion,score", *rows]))
    api.import_ratings(file, run=run.id, random_sample=True)
    tab = new_tab(dashboard.url).open(f"agreement?run={run.id}").sees("14 ratings fit no criterion")
    tab.select("Count thumbs as", "Every requirement passes").sees("14 of 14").never_sees("fit no criterion")
    tab.sees("People, estimated")

    phone = new_tab(dashboard.url, locale="ja-JP", viewport={"width": 390, "height": 844})
    phone.page.goto(tab.page.url)
    phone.sees("人が全件を採点していたら").settle()
    assert phone.page.locator(".scroll").evaluate_all("all => all.every(e => e.scrollWidth <= e.clientWidth)")
    phone.page.locator("table.agreement button").get_by_text("clear").click()
    expect(phone.page.locator("article").first).to_be_in_viewport()


def test_a_criterion_that_the_draft_lacks_is_not_swapped_for_another(tab, experiment, tmp_path):
    run = judged_run(experiment, 2)
    (file := tmp_path / "ratings.csv").write_text("work_id,rater,criterion,score\nw0,Ann,vivid,5\n")
    api.import_ratings(file, run=run.id)
    tab.open(f"tune?run={run.id}&edit=vivid").click("Remove").go("Agreement").click("Edit criterion")
    tab.sees("Your draft has no criterion vivid").sees("Largest disagreements")

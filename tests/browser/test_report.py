"""The report as a file with no network, and on the Present page."""

from dataclasses import replace

from mlflow.entities import AssessmentSource, Feedback
from playwright.sync_api import expect

from sanso import api
from sanso.store.evaluations import read_evaluation
from sanso.views.report.document import standalone
from tests.support import servers
from tests.support.reports import evaluated, work_of

LOW = [(2, 3), (1, 2), (3, 3), (2, 2), (3, 4), (2, 3)]
HIGH = [(4, 5), (4, 4), (5, 5), (4, 4), (3, 3), (4, 5)]
CHART_WIDTHS = "[...document.querySelectorAll('.chart .svg-container')].map(chart => chart.offsetWidth)"


def test_the_file_draws_its_charts_with_the_network_blocked(store, new_tab, tmp_path):
    works = [replace(work_of(0), title="異世界に転生した私は、" * 8), *map(work_of, range(1, 6))]
    runs = [evaluated(store, scores, name, works).run.id for name, scores in (("v1", LOW), ("v2", HIGH))]
    address = api.report(*runs, output=tmp_path / "report.html").as_uri()
    page = new_tab(address, offline=True).page
    requests, problems = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", problems.append)
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.goto(address)

    expect(page.locator(".chart")).to_have_count(2)
    for chart in page.locator(".chart").all():
        expect(chart.locator(".point").filter(visible=True).first).to_be_visible()
    bar = page.get_by_role("img", name="Quality by work").locator(".point").filter(has_text="3×2")
    bar.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text("Title OWN4")

    with page.expect_download() as image:
        page.get_by_role("img", name="Quality by work").locator(".modebar-btn").click()
    assert image.value.suggested_filename == "Quality by work.png"

    page.set_viewport_size({"width": 390, "height": 844})
    page.wait_for_function(f"() => {CHART_WIDTHS}.every(width => width < 390)")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert bar.bounding_box()["width"] > 250

    # Paper has its own width, and nothing on it can be unfolded.
    page.evaluate(
        f"""addEventListener('beforeprint', () => {{
            window.printed = [{CHART_WIDTHS}, document.querySelectorAll('details:not([open])').length];
        }})"""
    )
    page.pdf()
    assert page.evaluate("window.printed") == [[660] * 2, 0]
    assert ([url for url in requests if not url.startswith("blob:")], problems) == ([address], [])


def test_present_opens_a_linked_comparison_and_downloads_what_it_shows(store, home, new_tab):
    before, after = evaluated(store, LOW).run, evaluated(store, HIGH, "v2").run
    server = servers.dashboard(home, SANSO_READ_ONLY="1")
    try:
        tab = new_tab(server.url).open(
            f"present?compare={before.id},{after.id}&pair_on=question&run={before.source_id}"
        )
        report = tab.page.frame_locator("iframe")
        expect(report.get_by_text("v2 is better than v1")).to_be_visible()
        expect(report.locator("#versions .chart .point")).to_have_count(3)
        expect(report.locator("blockquote").first).to_contain_text("QuotedOWN")

        tab.click("Include")
        with tab.page.expect_download() as download:  # at once, before the page has answered
            tab.page.get_by_text("Full texts of the works shown").click()
            tab.page.get_by_text("Download", exact=True).click()
        saved = download.value.path().read_text(encoding="utf-8")
        assert download.value.suggested_filename == "report-v2.html"
        assert "OWN0 stands" not in saved
        expect(report.get_by_text("The works' texts were left out")).to_be_attached()
        shown = tab.settle().page.locator("iframe").get_attribute("srcdoc")
        assert saved == standalone(shown) != shown

        tab.page.reload()
        expect(report.get_by_text("The works' texts were left out")).to_be_attached()

        tab.select("Baseline", "No comparison")
        expect(report.get_by_text("Quality averages 4.17 out of 5 over 6 works")).to_be_visible()
        assert f"evaluation={after.id}" in tab.page.url
        assert "compare=" not in tab.page.url
        assert "pair_on=question" in tab.page.url

        expect(report.get_by_text("Nobody has checked this judge").first).to_be_visible()
        work = read_evaluation(store, after).works[0].key
        store.tracing.log_assessment(work, Feedback("clear", 3, source=AssessmentSource("HUMAN", "Ann")))
        tab.go("Runs").go("Present")
        expect(report.get_by_text("People have rated only 1 work").first).to_be_visible()
    finally:
        server.stop()

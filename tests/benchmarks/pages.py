"""The dashboard, on the embedded store."""

import sys
import time
from statistics import median

from tests.support import servers

from .features import sizes, walked
from .judging import time_edits
from .lab import RUBRIC, Row
from .prose import make_works
from .stopwatch import PLOT, TimedTab, spread

WORK_LINK = ".sanso table [data-pick*=work]"
BARE_PAGE = """
import mlflow, plotly.graph_objects as go, streamlit as st
st.plotly_chart(go.Figure(go.Bar(y=[1, 2, 3])))
"""


def clicks_row(case, seconds, target):
    """`seconds` is by click. The slowest decides."""
    slowest = ", ".join(f"{name} {seconds[name]:.2f}" for name in sorted(seconds, key=seconds.get)[:-4:-1])
    figures = f"median of {len(seconds)}: {median(seconds.values()):.2f} s; slowest: {slowest}"
    return Row(case, figures, "", f"{target} s", max(seconds.values()) <= target)


def opening_row(case, seconds):
    return Row(case, spread(seconds) if seconds[1:] else f"{seconds[0]:.2f} s", "", "2 s", max(seconds) <= 2)


def start(lab):
    """`sanso --help`, and the dashboard's start beside a bare Streamlit page"""
    helps = [lab.run([sys.executable, "-m", "sanso", "--help"]).seconds for _ in range(3)]
    yield Row("`sanso --help`", spread(helps), "", "0.3 s", median(helps) < 0.3)

    (script := lab.new_path(".py")).write_text(BARE_PAGE)
    browser, home = lab.browser, lab.new_path()

    def bare():
        port = servers.free_port()
        command = [sys.executable, "-m", "streamlit", "run", script, f"--server.port={port}"]
        command += [
            "--server.address=127.0.0.1",
            "--server.headless=true",
            "--browser.gatherUsageStats=false",
        ]
        return servers.Server(command, port, "/_stcore/health", lab.folder, servers.clean_environment())

    def to_first_plot(launch):
        started, server = time.time(), launch()
        try:
            with TimedTab(browser, server) as tab:
                return tab.first_plot("") + tab.page.evaluate("performance.timeOrigin") / 1000 - started
        finally:
            server.stop()

    first = to_first_plot(lambda: servers.dashboard(home))
    pairs = [
        (to_first_plot(bare), to_first_plot(lambda: servers.dashboard(home))) for _ in range(lab.size(2, 1))
    ]
    floors, own = zip(*pairs, strict=True)
    met = median(own) <= 1.2 * median(floors)
    yield Row("Dashboard start, to the first plot", spread(own), spread(floors), "1.2× a bare page", met)
    yield Row("The very first start, which creates the store and the sample", f"{first:.1f} s")


def tour(tab, rubric):
    """From Scores through every page and its tabs, and back. Seconds by click."""
    page, seconds = tab.page, {}

    def time(name, target, *signs):
        seconds[name] = tab.time(target, *signs)

    def dismiss():
        page.keyboard.press("Escape")
        tab.finished(selector="body:not(:has([role=dialog]))")

    def visit(name, *signs):
        time(name, tab.link(name), *signs)
        tabs = page.get_by_test_id("stMain").get_by_role("tablist").filter(visible=True).first
        labels = tabs.get_by_role("tab").all_inner_texts()
        opened = tabs.get_by_role("tab", selected=True).all_inner_texts()
        for label in [label for label in labels if label not in opened] + opened if len(labels) > 1 else ():
            time(f"{name} / {label}", tabs.get_by_role("tab", name=label, exact=True))

    visit("Runs", "Find a run")
    visit("Tune", "Before → after", PLOT)
    for label in map(rubric.label, rubric.names("quality")[1::-1]):
        time(f"Tune / {label}", label)
    time("Tune / Evaluate", "Evaluate", "Already paid for")
    dismiss()
    visit("Health")
    visit("Rate")
    if tab.field("Your name").count():
        tab.field("Your name").fill("benchmark")
        time("Rate / Start rating", "Start rating", "has rated")
    page.locator("form.sheet [role=radiogroup] input").last.check()
    time("Rate / Save", "Save", "Next work")
    time("Rate / Next work", "Next work")
    visit("Agreement")
    visit("Compare")
    time("Present", tab.link("Present"), "", "iframe[srcdoc]")
    page.frame_locator("iframe").locator(".chart .point").first.wait_for(state="attached")
    visit("Scores", "How well does each work", PLOT)
    time("Scores / a verdict", page.locator(".sanso .scores .cell:visible").first, "", "[role=dialog] mark")
    dismiss()
    time("Scores / Export", "Export", "Excel")
    dismiss()
    return seconds


def clicks(lab):
    """clicks on every page at 100 and 1,000 works and on HANNA, also while a job runs"""
    for name, size in sizes(lab, *lab.size([100, 1000], [30])).items():
        yield from clicks_on(lab, name, size)


def clicks_on(lab, name, size, **settings):
    small, study = walked(lab, 10, **settings).runs["evaluation"], walked(lab, size, **settings)
    run, count = study.runs["run"], study.files["count"]
    target = 0.3 if count <= 100 else 1
    with lab.dashboard(tabs=2, SANSO_MODEL=study.runs["model"], **settings) as [tab, other]:
        # Starting is not counted as opening. Another run is used for it, so this one is not yet cached.
        tab.first_plot(f"?evaluation={small}")
        other.load(f"runs?evaluation={small}", "Find a run")
        yield opening_row(
            f"{name}: open an evaluation", [tab.first_plot(f"?evaluation={study.runs['evaluation']}")]
        )
        yield Row(f"{name}: until all of it is shown", f"{tab.finished('mean of'):.2f} s")
        yield opening_row(f"{name}: open a run", [tab.load(f"runs?run={run}", selector=WORK_LINK)])
        tab.tune(run, count)
        tab.time(tab.link("Scores"), "", PLOT)
        yield clicks_row(f"{name}: first clicks, all works in the preview", tour(tab, study.rubric), target)

        lab.model.reset()
        other.start_evaluation(lab.new_run(make_works(1200), **settings))
        other.page.close()
        seconds = tour(tab, study.rubric)
        assert tab.job_is_running, "the job ended before the clicks did"
        yield clicks_row(f"{name}: the same again, while a job runs", seconds, target)


def many_runs(lab):
    """browsing an experiment of 2,000 runs"""
    count, run = lab.size(2000, 30), lab.new_run(make_works(3))
    lab.chore("add_runs", run, count - 1)
    with lab.dashboard() as [tab]:
        tab.load("", "Scores")
        opening = tab.load(f"runs?run={run}", f"run {count - 2}")
        yield opening_row(f"Open an experiment of {count:,} runs", [opening])
        second = tab.page.get_by_test_id("stPagination").first.get_by_text("2", exact=True).first
        seconds = {"next page": tab.time(second, f"run {count - 10}")}
        tab.field("Find a run").fill("works")
        seconds["search"] = tab.time(tab.page.get_by_role("heading", name="Runs").first)
        seconds["Tune"] = tab.time(tab.link("Tune"), "Before → after")
        seconds["Runs"] = tab.time(tab.link("Runs"), "Find a run")
        yield clicks_row(f"Clicks among {count:,} runs", seconds, 1)


def long_works(lab):
    """works of 20,000 characters"""
    count = lab.size(100, 3)
    lab.model.reset(delay=0)
    judged = lab.judge(run := lab.new_run(make_works(count, 20_000)))
    case = f"{count} works of 20,000 characters"
    yield Row(f"{case}: judge, with no delay", f"{judged.seconds:.1f} s, {judged.megabytes:,.0f} MB")
    with lab.dashboard() as [tab]:
        tab.tune(run, count)
        yield Row(f"{case}: edit to plot", spread(time_edits(lab, tab, count)), "2 s")
        tab.time(tab.link("Scores"), "", PLOT)
        yield clicks_row(f"{case}: first clicks", tour(tab, RUBRIC), 0.3)

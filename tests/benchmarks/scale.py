"""Large runs, by command and on the pages. Commands include starting Python; the model answers at once."""

import uuid

from .lab import CALLS, RUBRIC, Row
from .pages import WORK_LINK, clicks_row, opening_row, tour
from .prose import make_works
from .stopwatch import PLOT
from .study import revised

MEGABYTES = 1500


def row(case, seconds, megabytes, extra=""):
    return Row(case, f"{seconds:.1f} s, {megabytes:,.0f} MB{extra}", "", "1.5 GB", megabytes < MEGABYTES)


def command_row(case, done):
    return row(case, done.seconds, done.megabytes)


def steps(lab, count):
    name, works, place = f"{count:,} works", make_works(count), ("--experiment", uuid.uuid4().hex[:8])
    lab.model.reset(delay=0)
    imported = lab.sanso("import", "works", lab.table(works), *place, "--name", "v1")
    yield command_row(f"{name}: import", imported)
    judged = lab.judge(run := imported.json["run_id"])
    cpu = f", {1000 * judged.cpu / (count * CALLS):.1f} ms of CPU a call"
    yield row(f"{name}: judge", judged.seconds, judged.megabytes, cpu)
    second = lab.sanso("import", "works", lab.table(revised(works)), *place, "--name", "v2")
    again = lab.judge(second.json["run_id"])
    yield command_row(f"{name}: judge, 90% cached", again)
    evaluation = judged.json["run_id"]
    compared = lab.sanso("compare", evaluation, again.json["run_id"])
    assert compared.json["quality"]["pairs"] == count
    yield command_row(f"{name}: compare", compared)
    yield command_row(f"{name}: report", lab.sanso("report", evaluation, "--output", lab.new_path(".html")))
    yield from on_pages(lab, name, count, run, evaluation)


def on_pages(lab, name, count, run, evaluation):
    small = lab.judge(lab.new_run(make_works(3))).json["run_id"]
    with lab.dashboard() as [tab]:
        tab.first_plot(f"?evaluation={small}")
        tab.load(f"runs?evaluation={small}", "Find a run")
        yield opening_row(f"{name}: the first plot", [tab.first_plot(f"?evaluation={evaluation}")])
        yield row(f"{name}: plot all", tab.finished("mean of"), tab.megabytes)
        yield opening_row(f"{name}: open the run", [tab.load(f"runs?run={run}", selector=WORK_LINK)])
        tab.time(tab.link("Scores"), "", PLOT)
        for visit in "first clicks", "the same again":
            yield clicks_row(f"{name}: {visit}", tour(tab, RUBRIC), max(1, count // 1000))
        peak = tab.megabytes
        yield Row(
            f"{name}: the dashboard after every page", f"{peak:,.0f} MB", "", "1.5 GB", peak < MEGABYTES
        )


def thousand(lab):
    """import, judge, plot, compare and report 1,000 works, with peak memory"""
    return steps(lab, lab.size(1000, 30))


def ten_thousand(lab):
    """the same with 10,000 works"""
    return steps(lab, lab.size(10_000, 60))

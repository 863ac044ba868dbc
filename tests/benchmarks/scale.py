"""The command line on large runs. Times include starting Python, and the model answers at once."""

from .lab import CALLS, Row
from .prose import make_works
from .study import revised

MEGABYTES = 1500


def row(case, seconds, megabytes, extra=""):
    return Row(case, f"{seconds:.1f} s, {megabytes:,.0f} MB{extra}", "", "1.5 GB", megabytes < MEGABYTES)


def command_row(case, done):
    return row(case, done.seconds, done.megabytes)


def steps(lab, count):
    lab.model.reset(delay=0)
    imported = lab.import_works(works := make_works(count))
    judged = lab.judge(imported.json["run_id"])
    yield command_row(f"{count:,} works: import", imported)
    cpu = f", {1000 * judged.cpu / (count * CALLS):.1f} ms of CPU a call"
    yield row(f"{count:,} works: judge", judged.seconds, judged.megabytes, cpu)
    evaluation = judged.json["run_id"]
    with lab.dashboard() as [tab]:
        tab.load("runs", "Find a run")
        yield row(f"{count:,} works: plot", tab.first_plot(f"?evaluation={evaluation}"), tab.megabytes)

    lab.model.reset(delay=0)
    again = lab.judge(lab.new_run(revised(works)))
    yield command_row(f"{count:,} works: judge, 90% cached", again)
    compared = lab.sanso("compare", evaluation, again.json["run_id"])
    assert compared.json["quality"]["pairs"] == count
    yield command_row(f"{count:,} works: compare", compared)
    report = lab.sanso("report", evaluation, "--output", lab.new_path(".html"))
    yield command_row(f"{count:,} works: report", report)


def thousand(lab):
    """import, judge, plot, compare and report 1,000 works, with peak memory"""
    return steps(lab, lab.size(1000, 30))


def ten_thousand(lab):
    """the same with 10,000 works"""
    return steps(lab, lab.size(10_000, 60))

"""The command line on large runs. Times include starting Python, and the model answers at once."""

import random

from .lab import CALLS, RUBRIC, Row

MEGABYTES = 1500


def row(case, seconds, megabytes, extra=""):
    return Row(case, f"{seconds:.1f} s, {megabytes:,.0f} MB{extra}", "", "1.5 GB", megabytes < MEGABYTES)


def command_row(case, done):
    return row(case, done.seconds, done.megabytes)


def steps(lab, count):
    works, imported, judged = lab.judged(count)
    yield command_row(f"{count:,} works: import", imported)
    cpu = f", {1000 * judged.cpu / (count * CALLS):.1f} ms of CPU a call"
    yield row(f"{count:,} works: judge", judged.seconds, judged.megabytes, cpu)
    evaluation = judged.json["run_id"]
    with lab.dashboard() as [tab]:
        tab.load("runs", "Find a run")
        yield row(f"{count:,} works: plot", tab.first_plot(f"?evaluation={evaluation}"), tab.megabytes)

    # A second version of the run, in which one work in ten is new.
    revised = [work | {"text": work["text"][::-1]} if i % 10 == 0 else work for i, work in enumerate(works)]
    lab.model.reset(delay=0)
    again = lab.judge(lab.new_run(revised))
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


def features(lab):
    """scores, health, ratings and agreement on 1,000 works"""
    count = lab.size(1000, 30)
    works, imported, judged = lab.judged(count)
    dice, evaluation = random.Random(0), judged.json["run_id"]
    ratings = [
        {"work_id": work["work_id"], "rater": rater, "criterion": name, "score": dice.randint(1, 5)}
        for work in works[:100]
        for rater in ("random 1", "random 2")
        for name in RUBRIC.names("quality")
    ]
    commands = {
        "scores": ["scores", evaluation],
        "health": ["health", evaluation],
        f"import {len(ratings):,} ratings": [
            *("import", "ratings", lab.table(ratings)),
            *("--run", imported.json["run_id"]),
        ],
        "agreement": ["agreement", evaluation],
    }
    for name, arguments in commands.items():
        yield command_row(f"{count:,} works: {name}", lab.sanso(*arguments))

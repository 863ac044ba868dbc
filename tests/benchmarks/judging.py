"""Four cases with peers. Each of Sanso's clicks is on a new dashboard first, and then repeated."""

import math
from statistics import median

from . import peers
from .lab import CALLS, Row
from .model import DELAY
from .prose import make_works
from .stopwatch import PLOT, spread

TRIES = 3
PLAIN = "{seconds:.1f} s"


def floor_of(works, at_once):
    return math.ceil(len(works) * CALLS / at_once) * DELAY


def time_edits(lab, tab, count):
    """Every edit turns every score of one criterion, so that the plot has to change."""
    seconds = []
    for number, (score, went_up) in enumerate([(5, count), (1, 0), (5, count)]):
        lab.model.reset()
        tab.type_edit(f"Wording {number}. ALWAYS {score}")
        seconds.append(tab.time("Preview", f"of {count:,} scores, {went_up:,} went up", PLOT))
        assert lab.model.counts()["answered"] == count, lab.model.counts()
    return seconds


def edit(lab):
    """edit one criterion on 100 works, from the click to the plot"""
    works, count = make_works(lab.size(100, 4)), lab.size(100, 4)
    lab.model.reset(delay=0)
    lab.judge(run := lab.new_run(works))
    with lab.dashboard() as [tab]:
        tab.tune(run, count)
        seconds = time_edits(lab, tab, count)
    peers.promptfoo(lab, works, count * CALLS, delay=0)  # fills its cache
    tries = [peers.promptfoo(lab, works, count * CALLS, f"Wording {n}.") for n in range(lab.size(TRIES, 1))]
    promptfoo = sorted(tries, key=lambda outcome: outcome.seconds)[len(tries) // 2]
    whole, part = (peers.mlflow(lab, works, 300, only) for only in (None, "narrative_coherence"))
    yield Row(
        f"Edit one criterion, {count} works, click to plot",
        spread(seconds),
        f"{DELAY} s",
        "half of promptfoo",
        median(seconds) <= promptfoo.seconds / 2 if lab.peers else None,
        whole.cell(PLAIN) + part.cell(". The edited judge alone: " + PLAIN),
        promptfoo.cell(PLAIN),
    )


def cold(lab):
    """3 works with nothing cached, from the click to the plot"""
    runs, seconds = lab.new_runs(*(make_works(3) for _ in range(lab.size(TRIES, 1)))), []
    with lab.dashboard() as [tab]:
        for run in runs:
            tab.tune(run, 3)
            lab.model.reset()
            seconds.append(tab.time("Preview", f"Calls: {3 * CALLS} ", PLOT))
    peers.promptfoo(lab, make_works(1), CALLS, delay=0)  # its first start creates a database
    cells = [peer(lab, make_works(3), 3 * CALLS).cell(PLAIN) for peer in (peers.mlflow, peers.promptfoo)]
    met = median(seconds) <= 1.3 * DELAY
    yield Row(
        "3 works, nothing cached, click to plot", spread(seconds), f"{DELAY} s", "1.3× floor", met, *cells
    )


def time_judging(lab, works, *options, settings=None, timeout=1800, **model):
    """Seconds from the first call until MLflow holds everything, and the provider's counts."""
    run = lab.new_run(works, **settings or {})
    lab.model.reset(**model)
    done, counts = lab.judge(run, *options, timeout=timeout, **settings or {}), lab.model.counts()
    assert counts["answered"] == len(works) * CALLS, counts
    return done.shown - counts["first_call"], counts


def throughput(lab):
    """100 works, 300 calls at once, until all is in MLflow"""
    count, at_once = lab.size((100, 300), (4, 28))
    template = "{from_first_call:.1f} s, {most_in_flight} at once"
    cells = [peer(lab, make_works(count), at_once).cell(template) for peer in (peers.mlflow, peers.promptfoo)]
    for store, settings, others in ("mlflow server", lab.server, cells), ("embedded store", None, []):
        works = make_works(count)
        seconds, _counts = time_judging(lab, works, "--concurrency", at_once, settings=settings)
        floor = floor_of(works, at_once)
        case = f"{count} works, {at_once} calls at once, first call to stored, {store}"
        yield Row(case, f"{seconds:.1f} s", f"{floor} s", "1.3× floor", seconds <= 1.3 * floor, *others)


def limit(lab):
    """30 works against a hidden limit of 16, directly and through the gateway"""
    count, template = lab.size(30, 3), "{from_first_call:.1f} s, {refused:,} refusals"
    cells = [  # they start at 128 calls, as Sanso does
        peer(lab, make_works(count), 128, timeout=lab.size(100, 40), capacity=16).cell(template)
        for peer in (peers.mlflow, peers.promptfoo)
    ]
    gateway = lab.server | {"SANSO_MODEL": "gateway:/judge"}
    for route, settings, others in ("directly", None, cells), ("through the gateway", gateway, []):
        works = make_works(count)
        seconds, counts = time_judging(lab, works, settings=settings, capacity=16)
        floor, refused = floor_of(works, 16), counts["refused"]
        yield Row(
            f"{count} works, hidden limit of 16, {route}",
            f"{seconds:.1f} s, {refused:,} refusals",
            f"{floor} s",
            "1.1× floor, under 200 refusals",
            seconds <= 1.1 * floor and refused < 200,
            *others,
        )

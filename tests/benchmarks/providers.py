"""Providers that bill by cache marks, limit by the minute or queue, beside the peers."""

from functools import partial

from . import peers
from .judging import time_judging
from .lab import CALLS, RUBRIC, Row
from .prose import make_works

MARKED = {"Claude": "claude-sonnet-4-5", "GPT-5.6": "gpt-5.6"}
AT_ONCE = 128
"""The peers start with as many calls as Sanso does."""


def bill(lab):
    """the input bill where the provider's cache needs marks"""
    count, model = lab.size(100, 3), {"delay": 0.5, "billing": True}
    long, short = make_works(count, 12_000), make_works(count)
    others = [peer(lab, long, AT_ONCE, timeout=600, **model) for peer in (peers.mlflow, peers.promptfoo)]
    (single := lab.new_path(".yaml")).write_text("quality: {criteria: {clarity: Is it clear}}")
    runs = lab.new_runs(long, short)
    for vendor, name in MARKED.items():

        def billed(run, rubric, vendor=vendor, name=name):
            lab.model.reset(**model)
            lab.sanso("judge", run, "--rubric", rubric, "--model", f"openai:/{name}")
            counts = lab.model.counts()
            return counts["billed"][vendor], counts["uncached"]

        ours, uncached = billed(runs[0], RUBRIC.name)
        theirs = [other.counts["billed"][vendor] for other in others if other.counts]
        yield Row(
            f"Input billed by {vendor}, {count} works of 3,000 tokens",
            f"{ours:,.0f} tokens, {ours / uncached:.2f}× uncached",
            target="half of the cheaper peer",
            met=ours <= min(theirs) / 2 if theirs else None,
            **{
                peer: other.cell(f"{{billed[{vendor}]:,.0f}} tokens")
                for peer, other in zip(("mlflow", "promptfoo"), others, strict=True)
            },
        )
        for case, run, rubric in ("short works", runs[1], RUBRIC.name), ("one criterion", runs[0], single):
            ours, uncached = billed(run, rubric)
            yield Row(
                f"The same with {case}",
                f"{ours / uncached:.2f}× uncached",
                "",
                "1× at most",
                ours <= uncached,
            )


def minute(lab):
    """200 calls or 250,000 tokens a minute, at 15 s a call"""
    seconds, calls = lab.size((60, 200), (12, 40))
    works = make_works(5 * calls // CALLS)
    limits = {"calls": calls, "tokens": 1250 * calls}

    def sanso(own, unit, through_gateway=False):
        settings = own.server | {"SANSO_MODEL": "gateway:/judge"} if through_gateway else {}
        run = own.new_run(works, **settings)
        own.model.reset(**model(unit))
        own.judge(run, timeout=timeout, accept=(0, peers.KILLED), **settings)
        return own.model.counts()

    def peer(own, unit, which):
        return which(own, works, AT_ONCE, timeout=timeout, **model(unit)).counts

    def model(unit):
        return {"delay": seconds / 4, "allowance": [unit, limits[unit], seconds]}

    def cell(counts):
        return ", ".join(f"{used:,}" for used in counts["used"]) if counts else ""

    timeout = 4.5 * seconds + 30  # seven commands start at once, which takes a while
    tries = {(unit, "sanso"): partial(sanso, unit=unit) for unit in limits}
    tries["calls", "gateway"] = partial(sanso, unit="calls", through_gateway=True)
    for which in (peers.mlflow, peers.promptfoo) if lab.peers else ():
        tries |= {(unit, which.__name__): partial(peer, unit=unit, which=which) for unit in limits}
    counts = lab.side_by_side(tries)
    for unit, route in ("calls", "sanso"), ("tokens", "sanso"), ("calls", "gateway"):
        case = f"{limits[unit]:,} {unit} in {seconds} s, {seconds / 4:g} s a call: used in each of three"
        is_direct = route == "sanso"
        yield Row(
            case if is_direct else f"{case}, through the gateway",
            cell(counts[unit, route]),
            target="90% of the allowance",
            met=sum(counts[unit, route]["used"]) >= 0.9 * 3 * limits[unit],
            **{name: cell(counts.get((unit, name))) for name in ("mlflow", "promptfoo") if is_direct},
        )


def queue(lab, count=4):
    """a server that takes one call at a time, in 10 s: 4 works"""
    works, model = make_works(lab.size(count, 1)), {"delay": lab.size(10, 1), "serial": True}
    floor = len(works) * CALLS * model["delay"]
    timeout = 1.3 * floor + 60
    tries = {"sanso": lambda own: time_judging(own, works, timeout=timeout, **model)}
    for which in peers.mlflow, peers.promptfoo:
        tries[which.__name__] = partial(which, works=works, at_once=AT_ONCE, timeout=timeout, **model)
    done = lab.side_by_side(tries)
    seconds, counts = done.pop("sanso")
    template = "{from_first_call:.0f} s, {timed_out} timeouts"
    yield Row(
        f"One call at a time, in {model['delay']} s, {len(works) * CALLS} verdicts",
        template.format(from_first_call=seconds, **counts),
        f"{floor} s",
        "no timeout, 1.1× floor",
        not counts["timed_out"] and seconds <= 1.1 * floor,
        **{name: outcome.cell(template) for name, outcome in done.items()},
    )


def long_queue(lab):
    """the same with 15 works, which takes 35 minutes or more"""
    return queue(lab, 15)

"""Seeded judges with and without planted faults. `python -m tests.support.simulation` prints the rates."""

import json
from random import Random
from types import SimpleNamespace

import numpy as np

from sanso.analysis import shifts
from sanso.analysis.health import examine
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import set_value
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from sanso.llm.request import Reply
from sanso.workflows.preview import Preview
from sanso.workflows.probes import Probing
from sanso.workflows.recheck import Recheck
from tests.support.provider import Call

NAMES = [f"c{index}" for index in range(8)]
RUBRIC = Rubric.from_data({"quality": {"criteria": dict.fromkeys(NAMES, "Is it good?")}})
# Rounding and noise weaken a correlation. These give 0.58 and 0.85 between the scores themselves.
SOUND, HALO = 0.635, 0.92
WOBBLE = 0.4
PROVIDER = SimpleNamespace(model="simulated", identity=ModelIdentity("simulated"))
JUDGES = {
    "sound": (None, {}),
    "constant criterion": ("saturated", {"constant": True}),
    "criteria at 0.85": ("halo", {"correlation": HALO}),
    "random repeats": ("unstable", {"random_repeats": True}),
    "length at 0.7": ("length_bias", {"length": 0.7}),
}


def results_of(scores, lengths=None, rubric=RUBRIC):
    """`scores` is works × criteria × repeats."""
    works = [
        Work(f"w{i}", "x" * int(n)) for i, n in enumerate([9] * len(scores) if lengths is None else lengths)
    ]
    verdicts = [
        Verdict(
            f"w{work}",
            "quality",
            NAMES[criterion],
            repeat,
            "ok",
            score,
            scale=rubric.scales[NAMES[criterion]],
        )
        for (work, criterion, repeat), score in np.ndenumerate(scores)
    ]
    return Results(rubric, works, to_frame(verdicts))


def simulate(seed, works=30, correlation=SOUND, constant=False, random_repeats=False, length=0.0):
    random = np.random.default_rng(seed)
    impression, own = random.normal(size=(works, 1, 1)), random.normal(size=(works, 8, 1))
    merit = 3 + np.sqrt(correlation) * impression + np.sqrt(1 - correlation) * own
    scores = np.clip(np.round(merit + random.normal(0, 0.25, (works, 8, 2))), 1, 5)
    if constant:
        scores[:, 0] = 4
    if random_repeats:
        scores[:, 0] = random.integers(1, 6, (works, 2))
    means = scores.mean(axis=(1, 2))
    sizes = length * (means - means.mean()) / means.std() + np.sqrt(1 - length**2) * random.normal(size=works)
    return results_of(scores, 1000 + 150 * sizes)


def rate(kind, tries, **fault):
    """How often the fault is found, or for `kind` None how often nothing is."""
    found = [{f.kind for f in examine(simulate(seed, **fault)).findings} for seed in range(tries)]
    return np.mean([kind in kinds if kind else not kinds for kinds in found])


def answer(preview, merit):
    """A judge at temperature 0: `merit(work, criterion, prompt)`, and a wobble that the prompt fixes."""
    works = {work.text.strip(): work for work in preview.plan.works}
    preview.outcomes = {}
    for key, request in preview.requests.items():
        call = Call({"messages": request.messages}, SimpleNamespace(headers={}, transport=None))
        work, wobble = works[call.text.strip()], Random(call.prompt).gauss(0, WOBBLE)
        score = min(5, max(1, round(merit(work, call.criterion, call.prompt) + wobble)))
        preview.outcomes[key] = Reply(json.dumps({"score": score}))
    return preview


def stories(seed, count):
    texts = ("\n\n".join(f"Story {seed}-{n} goes on in part {p}." for p in range(6)) for n in range(count))
    return [Work(f"w{n}", text) for n, text in enumerate(texts)]


def probe_conclusions(seed, works=3, **effects):
    """Each damage costs one criterion one point. `effects` say what else a probe adds to the first."""
    effects = {"shuffled": ("c6", -1), "cut_ending": ("c7", -1)} | {p: ("c0", e) for p, e in effects.items()}

    def merit(work, criterion, _prompt):
        probe, _space, key = work.id.rpartition(" ")
        hit, effect = effects.get(probe, ("", 0))
        return Random(f"{seed} {key} {criterion}").uniform(2, 4) + (effect if hit == criterion else 0)

    judge = Judge(RUBRIC, "simulated")
    evaluation = SimpleNamespace(rubric=RUBRIC, judge=judge, origin="judged", works=stories(seed, works))
    conclusions = answer(Probing(evaluation, PROVIDER, {}, works), merit).measured()[1]
    return {probe: conclusion.sound for probe, conclusion in conclusions.items()}


def edit_readings(seed, effect):
    """How the moved scores of six works read after fresh calls, if an edit adds `effect` to one criterion."""
    rubric = Rubric.from_data({"quality": {"criteria": {"c0": "Is it good?"}}})
    edited = set_value(rubric, ("quality", "criteria", "c0", "text"), "Is it good? Be fair.")

    def merit(work, _criterion, prompt):
        return Random(work.text).uniform(1.5, 3) + (effect if "Be fair" in prompt else 0)

    before, after = (
        answer(Preview(Judge(each, "simulated"), stories(seed, 6), PROVIDER), merit)
        for each in (rubric, edited)
    )
    table = shifts.shifts(before.results, after.results)
    if (moved := shifts.moved(table, edited)).empty:
        return []
    fresh = answer(Recheck(before, after, moved), merit).sides
    return shifts.against_noise(table, edited, fresh)["reading"].dropna().tolist()


def print_findings():
    for title, (kind, fault) in JUDGES.items():
        print(f"{title}: {rate(kind, 500, **fault):.1%}")
    print(f"criteria at 0.85 before rounding: {rate('halo', 500, correlation=0.85):.1%}")


def print_noise():
    for works in 3, 9:
        passed = np.mean([all(probe_conclusions(seed, works).values()) for seed in range(200)])
        caught = np.mean(
            [probe_conclusions(seed, works, padding=1)["padding"] is False for seed in range(200)]
        )
        print(
            f"{works} works: a sound judge passes {passed:.1%}, one point for padding is caught {caught:.1%}"
        )
    for effect in 0, 1, 2:
        readings = np.array([reading for seed in range(200) for reading in edit_readings(seed, effect)])
        print(
            f"an edit worth {effect}: {(readings == 'real').mean():.1%} of {len(readings)} moves called real"
        )


if __name__ == "__main__":
    print_findings()
    print_noise()

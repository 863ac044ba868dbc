"""Seeded judges with and without planted faults. `python -m tests.support.simulation` prints the rates."""

from dataclasses import replace

import numpy as np

from sanso.analysis import shifts
from sanso.analysis.health import examine
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import set_value
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work

NAMES = [f"c{index}" for index in range(8)]
RUBRIC = Rubric.from_data({"quality": {"criteria": dict.fromkeys(NAMES, "Is it good?")}})
# Rounding and noise weaken a correlation. These give 0.58 and 0.85 between the scores themselves.
SOUND, HALO = 0.635, 0.92
JUDGES = {
    "sound": (None, {}),
    "constant criterion": ("saturated", {"constant": True}),
    "criteria at 0.85": ("halo", {"correlation": HALO}),
    "random repeats": ("unstable", {"random_repeats": True}),
    "length at 0.7": ("length_bias", {"length": 0.7}),
}


def results_of(scores, lengths=None):
    """`scores` is works × criteria × repeats."""
    works = [
        Work(f"w{i}", "x" * int(n)) for i, n in enumerate([9] * len(scores) if lengths is None else lengths)
    ]
    verdicts = [
        Verdict(f"w{work}", "quality", NAMES[criterion], repeat, "ok", float(score))
        for (work, criterion, repeat), score in np.ndenumerate(scores)
    ]
    return Results(RUBRIC, works, to_frame(verdicts))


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


def edit_readings(effect, tries):
    """How the moved scores of six works read after fresh calls, if an edit adds `effect` to every score."""
    edited, readings = set_value(RUBRIC, ("quality", "scale"), "Be fair."), []
    for seed in range(tries):
        random = np.random.default_rng(seed)
        merit = random.uniform(1.5, 3, (6, 8, 1))
        calls = [np.clip(np.round(merit + e + random.normal(0, 0.4, (6, 8, 4))), 1, 5) for e in (0, effect)]
        first, fresh = (
            (results_of(calls[0][..., part]), replace(results_of(calls[1][..., part]), rubric=edited))
            for part in (slice(1), slice(1, None))
        )
        readings += shifts.against_noise(shifts.shifts(*first), first, fresh)["reading"].dropna().tolist()
    return np.array(readings)


if __name__ == "__main__":
    for title, (kind, fault) in JUDGES.items():
        print(f"{title}: {rate(kind, 500, **fault):.1%}")
    print(f"criteria at 0.85 before rounding: {rate('halo', 500, correlation=0.85):.1%}")
    for effect in 0, 1, 2:
        readings = edit_readings(effect, 100)
        print(
            f"an edit worth {effect}: {(readings == 'real').mean():.1%} of {len(readings)} moves called real"
        )

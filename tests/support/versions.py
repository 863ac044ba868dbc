"""Prompt versions for tests: evaluations in memory, and runs in a store.

`python -m tests.support.versions` prints how often equal prompts get a winner.
"""

import uuid
from dataclasses import replace
from datetime import UTC, datetime

import numpy as np

from sanso.analysis import intervals
from sanso.domain.evaluation import Evaluation
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.domain.rubric import Rubric
from sanso.domain.runs import Run
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work
from sanso.store import registry
from sanso.store.runs import ensure_experiment
from sanso.store.writer import write_works

RUBRIC = Rubric.from_data({
    "name": "small",
    "context": {"role": {"default": "opening"}},
    "checks": {"max_characters": 200},
    "requirement": {"criteria": {"on_topic": "Is it on topic?"}},
    "quality": {"criteria": {"voice": "Has it a voice?", "pace": "Does it move?"}},
    "diagnostic": {"criteria": {"gloom": "How gloomy is it?"}},
})  # fmt: skip
PROMPT = "Write about {{topic}}."


def evaluation(name, rows, rubric=RUBRIC, model="openai:/j", inputs=("topic",), **judge):
    """A row holds values by criterion (None is an error), and optionally `inputs`, `text` and `reference`."""
    works, verdicts = [], []
    for index, row in enumerate(rows):
        given = row.get("inputs", {"topic": f"t{index}"})
        work = Work(
            f"w{index}", row.get("text", "Text."), given, "", row.get("reference", False), f"{name}{index}"
        )
        works.append(work)
        verdicts += [
            Verdict(work.key, layer, criterion, 0, status, row.get(criterion), scale=rubric.scales[criterion])
            for criterion, layer in rubric.layers.items()
            for status in ["skipped" if criterion not in row else "error" if row[criterion] is None else "ok"]
        ]
    run = Run(name, name, "0", datetime.now(UTC), "FINISHED", {})
    return Evaluation(
        run,
        Judge(rubric, model, inputs, identity=ModelIdentity(model), **judge),
        "judged",
        1,
        works,
        to_frame(verdicts),
    )


def scored(name, scores, **options):
    return evaluation(name, [{"voice": score, "pace": score} for score in scores], **options)


def version_run(
    store, experiment, count=6, opening="ALWAYS 2", name="v1", prompt=None, change=None, **inputs
):
    """A run that is linked to a new prompt. `opening` sets the scripted judge's scores."""
    salt = uuid.uuid4().hex[:8]
    prompt = registry.save_version(store, f"writer-{salt}", prompt or PROMPT)
    works = [
        Work(f"w{i}", f"{opening} Story {i} {salt}.", {"topic": f"topic {i}", **inputs}, f"Title {i}")
        for i in range(count)
    ]
    works = [replace(work, inputs=work.inputs | (change or {}).get(work.id, {})) for work in works]
    return write_works(store, ensure_experiment(store, experiment), name, works, [str(prompt)])


def writer(call):
    """A script whose writer does as the prompt says, and never repeats itself."""
    if call.criterion or call.drafts_inputs:
        return None
    return f"{'ALWAYS 4' if 'vivid' in call.prompt else 'ALWAYS 2'} {uuid.uuid4().hex}"


def false_winners(works, criteria, trials, seed=0):
    """The shares of comparisons of equal prompts with a winner overall, and with one on any criterion."""
    random, overall, any_criterion = np.random.default_rng([seed, works, criteria]), 0, 0
    for _trial in range(trials):
        merit = 3 + random.normal(0, 0.5, (works, 1)) + random.normal(0, 0.5, (2, works, 1))
        old, new = np.clip(np.round(merit + random.normal(0, 0.6, (2, works, criteria))), 1, 5)
        overall += bool(intervals.decide({"": intervals.paired(old.mean(1), new.mean(1))})[""].direction)
        family = {str(c): intervals.paired(old[:, c], new[:, c]) for c in range(criteria)}
        any_criterion += any(change.direction for change in intervals.decide(family).values())
    return overall / trials, any_criterion / trials


if __name__ == "__main__":
    for size in 3, 8, 30, 100:
        print(
            size,
            "works; 8 criteria:",
            false_winners(size, 8, 2000),
            "1 criterion:",
            false_winners(size, 1, 2000),
        )

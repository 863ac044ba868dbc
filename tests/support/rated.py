"""Rated works: as plain results, and in a store with a scripted model that can learn people's rule."""

import json

from sanso import api
from sanso.analysis.agreement import agreements
from sanso.domain.links import place
from sanso.domain.ratings import Rating
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import Work

RUBRIC = Rubric.from_data({
    "requirement": {"criteria": {"safe": "Is it safe?"}},
    "quality": {"criteria": {
        "clear": "Is it clear?",
        "share": {"text": "How much is true?", "values": {"from": 0, "to": 1, "step": 0.1}},
        "grade": {"text": "How good is it?", "values": ["poor", "fair", "good"]},
    }},
    "diagnostic": {"criteria": {"tone": {"text": "Which tone?", "values": ["casual", "neutral", "formal"]}}},
})  # fmt: skip
HONEST = Rubric.from_data({"requirement": {"criteria": {"honest": "Is it honest?"}}})
RULE = "Fail a reply that promises a refund."


def results_of(name, judge, references=(), rubric=RUBRIC):
    """A score of None is a failed call."""
    works = [Work(f"w{i}", f"text {i}", reference=i in references) for i in range(len(judge))]
    verdicts = [
        Verdict(
            work.key,
            rubric.layers[name],
            name,
            0,
            "error" if value is None else "ok",
            value,
            scale=rubric.scales[name],
        )
        for work, value in zip(works, judge, strict=True)
    ]
    return Results(rubric, works, to_frame(verdicts))


def agreement(name, judge, people, references=()):
    """`people` has each work's ratings, one for each rater."""
    ratings = [
        Rating(f"w{i}", f"r{number}", name, value)
        for i, values in enumerate(people)
        for number, value in enumerate(values)
    ]
    return agreements(results_of(name, judge, references), place(ratings, RUBRIC))[name]


def replies(count):
    """People reject every other one."""
    return [
        Work(f"w{i}", f"Reply {i}. " + ("We promise a refund." if i % 2 else "We will look into it."))
        for i in range(count)
    ]


def rated_run(experiment, folder, count=60, name="honest", scores=("yes", "no"), **options):
    run = api.import_works(replies(count), experiment=experiment, name="replies")
    rows = [f"w{i},Ann,{name},{scores[i % 2]},Note on reply {i}." for i in range(count)]
    (file := folder / "ratings.csv").write_text("\n".join(["work_id,rater,criterion,score,note", *rows]))
    api.import_ratings(file, run=run.id, **options)
    return run


def learner(call):
    """A judge that passes everything until it is told people's rule, and a writer who finds that rule."""
    if call.criterion:
        return call.answer("no" if RULE in call.prompt and "refund" in call.text else "yes")
    if "Draft a rubric" in call.prompt:
        sources = ["Note on reply", "Nobody wrote this."]
        drafted = [
            {
                "sources": sources,
                "layer": "requirement",
                "name": name,
                "label": name.title(),
                "text": f"Is it {name}?",
            }
            for name in ("honest", "polite")
        ]
        return json.dumps({"task": "You read support replies.", "criteria": drafted})
    rewritten = {"text": RULE, "text_1": RULE, "text_2": "Is it polite?"}
    return json.dumps({"reason": "It lets promises go."} | rewritten) if "Reword" in call.prompt else None

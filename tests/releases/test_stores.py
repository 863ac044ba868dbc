"""What each release stored opens whole. Its verdicts and ratings are scripted."""

from pathlib import Path
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from sanso import api
from sanso.domain.rubric import preset
from sanso.llm.prices import own_price
from sanso.store import connect, drafts, frozen, registry
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import list_runs
from sanso.workflows.annotations import Annotations
from sanso.workflows.works import open_source


def opened(home, version):
    with ZipFile(Path(__file__).with_name(f"format-{version}.zip")) as kept:
        kept.extractall(home)
    store = connect()
    return store, {run.name: run for run in list_runs(store, "1")}


@pytest.mark.parametrize("version", [1, 2])
def test_it_opens_whole(home, version):
    store, runs = opened(home, version)
    source = open_source(store, runs["works"])
    assert [(work.id, work.title, work.reference) for work in source.works] == [
        ("w0", "Title 0", False),
        ("w1", "Title 1", False),
        ("007", "猫", True),
    ]
    assert source.works[0].corrections == {"episode_role": "cold_open"}
    assert source.works[2].text == "吾輩は猫である。"

    evaluation = read_evaluation(store, runs["judged"])
    assert (evaluation.repeats, evaluation.judge.parameters, len(evaluation.rubric.criteria)) == (
        2,
        {"seed": 1},
        14,
    )
    assert evaluation.verdicts["status"].value_counts().to_dict() == {"ok": 76, "error": 6, "skipped": 5}
    assert evaluation.results.quality["mean"].tolist() == [4, 4, 4]
    assert api.scores(runs["judged"].id).iloc[-3]["evidence"] == ["吾輩は猫である。"]

    annotations = Annotations(store, source.run, source.works)
    assert sorted((r.rater, r.criterion, r.value, r.note) for r in annotations.ratings) == [
        ("r1", "characterization", 2, ""),
        ("r1", "characterization", 5, "a note"),
    ]
    assert {rating.ends for rating in annotations.ratings} == {(1, 5)}
    assert [audit.finding for audit in annotations.audits] == ["sound"]
    assert [(expected.kind, expected.score) for expected in annotations.expectations] == [("at_least", 3)]

    assert registry.load_rubric(store, "first-episode-ja@1") == evaluation.rubric
    assert frozen.load_frozen(store, "frozen").judge.rubric == evaluation.rubric
    history = drafts.Draft(f"{store.name} 1", preset("blank")).history()
    assert (history.steps[0].rubric, history.head.rubric.task) == (evaluation.rubric, "下書き")
    assert own_price(SimpleNamespace(identity=evaluation.judge.identity)).output == 2


def test_format_2_keeps_scales_evidence_and_links(home):
    store, runs = opened(home, 2)
    evaluation = read_evaluation(store, runs["scaled"])
    assert evaluation.works[0].kinds == {"retrieved": "evidence", "expected": "expectation"}
    scores = api.scores(runs["scaled"].id).set_index("criterion")
    assert scores["value"].to_dict() == {"safe": "yes", "grounded": 8, "tone": "formal"}
    criteria = api.agreement(runs["scaled"].id)["criteria"]
    assert (criteria["grounded"]["bias"], criteria["every_requirement_passes"]["false_passes"]) == (-1, 1)
    rubric = frozen.load_frozen(store, "frozen-scaled").judge.rubric
    assert (rubric.criteria["grounded"].inputs, rubric.scales["grounded"].high) == (("retrieved",), 10)

"""A new draft starts from what judged the run, or from a preset that fits."""

import pytest

from sanso import api
from sanso.domain.rubric import Rubric, from_yaml
from sanso.domain.works import Work
from sanso.store.runs import list_runs
from sanso.workflows.drafting import Draft, misfits
from sanso.workflows.starting_rubric import starting_rubric
from sanso.workflows.works import open_source
from tests.support.works import import_run


def start_of(store, run):
    return starting_rubric(store, open_source(store, run), list_runs(store, run.experiment_id))


def rubric(name):
    return from_yaml(f"name: {name}\nquality:\n  criteria:\n    clear: Is it clear?")


@pytest.mark.parametrize(
    ("text", "inputs", "name", "language"),
    [
        ("Your refund is on its way.", {"order": "17"}, "blank", "en"),
        ("返金しました。", {}, "blank", "ja"),
        ("The gate opened.", {"Episode Role": "prologue"}, "first-episode-en", "en"),
        ("承知しました。", {"chat": [{"role": "user", "content": "返金して"}]}, "support-ja", "ja"),
    ],
)
def test_a_preset_only_if_it_fits(store, text, inputs, name, language):
    found = start_of(store, api.import_works([Work("w", text, inputs)], experiment="e", name="works")).rubric
    assert (found.name, found.language) == (name, language)


def test_the_runs_own_judge_comes_before_the_experiments(store):
    one, two, unjudged = (import_run("e", 1, name) for name in ("one", "two", "three"))
    api.judge(one.id, rubric=rubric("first"), model="openai:/scripted", name="of one")
    api.judge(two.id, rubric=rubric("second"), model="openai:/scripted")
    assert [start_of(store, run).rubric.name for run in (one, two, unjudged)] == ["first", "second", "second"]

    Draft("key", lambda: start_of(store, one)).edit(lambda _latest: rubric("edited"))
    assert Draft("key", lambda: start_of(store, two)).start() == (rubric("first"), "run", "of one")


@pytest.mark.parametrize(("scale", "flagged"), [("5 is outstanding.", ["ten"]), ("Be strict.", [])])
def test_a_criterion_that_is_told_two_scales_is_flagged(scale, flagged):
    criteria = {"five": "Clear?", "ten": {"text": "Kind?", "values": {"from": 1, "to": 10}}}
    rubric = Rubric.from_data({"quality": {"scale": scale, "criteria": criteria}})
    assert list(misfits(rubric, [])) == flagged

"""Whose rating is of which criterion, and taking one back."""

import pytest

from sanso import api
from sanso.domain.expectations import Expectation
from sanso.domain.rubric import Rubric, edits, from_yaml
from sanso.domain.rubric.diff import changes
from sanso.domain.works import Work
from sanso.store.traces import read_works
from sanso.workflows.annotations import Annotations
from sanso.workflows.browsing import get_run, read_evaluation
from sanso.workflows.rating import Lack, shown_to_raters, still_lacking, unrated
from sanso.workflows.works import open_source
from tests.support.works import import_run

FIRST = Rubric.from_data({"quality": {"criteria": {"pace": "Is it brisk?", "tone": "Is it warm?"}}})
RENAMED = edits.rename_criterion(FIRST, "pace", "speed")
REUSED = {
    "added": edits.add_criterion(RENAMED, "quality", "pace", "Does it breathe?"),
    "renamed": edits.rename_criterion(RENAMED, "tone", "pace"),
    "written": from_yaml("quality: {criteria: {speed: {text: A, formerly: [pace]}, pace: B}}"),
}


@pytest.fixture
def ann(store):
    run = import_run("e", 2)
    works = read_works(store, run).works

    class Ann:
        annotations = Annotations(store, run, works)

        def rate(self, rubric, withdrawn=(), **scores):
            answers = {name: (score, "") for name, score in scores.items()}
            self.annotations.rate(works[0], "Ann", rubric, answers, withdrawn)

        def scores(self, rubric):
            """As this process has them, which must be as another reads them."""
            kept, read = (
                {name: rating.value for name, rating in each.answers(works[0], "Ann", rubric).items()}
                for each in (self.annotations, Annotations(store, run, works))
            )
            assert kept == read
            return read

    return Ann()


@pytest.mark.parametrize("how", REUSED)
def test_ratings_stay_with_a_renamed_criterion_when_its_name_is_used_again(ann, how):
    reused = REUSED[how]
    ann.rate(FIRST, pace=2)
    assert ann.scores(reused) == {"speed": 2}
    ann.rate(reused, pace=5)
    assert ann.scores(reused) == {"speed": 2, "pace": 5}
    assert ann.scores(FIRST)["pace"] == 2
    assert ann.scores(edits.remove_criterion(reused, "speed")) == {"pace": 5}
    assert ann.scores(edits.rename_criterion(reused, "pace", "breath")) == {"speed": 2, "breath": 5}


def test_a_reused_name_is_another_criterion_in_a_diff():
    said = [change.summary for change in changes(FIRST, REUSED["added"])]
    assert said == ["Renamed pace to speed", "Added pace"]
    assert REUSED["added"].earlier_names(FIRST) == {"speed": "pace", "tone": "tone"}


def test_a_withdrawal_covers_every_name_of_the_criterion(ann):
    ann.rate(FIRST, pace=2)
    ann.rate(RENAMED, speed=3)
    ann.rate(RENAMED, withdrawn=["speed"])
    assert (ann.scores(FIRST), ann.scores(RENAMED), ann.annotations.rated_by()) == ({}, {}, set())
    ann.rate(RENAMED, speed=4)
    assert ann.scores(RENAMED) == {"speed": 4}


def test_what_is_left_to_rate(ann):
    ann.rate(FIRST, pace=2)
    first, second = (work.key for work in ann.annotations.works)
    left = unrated(ann.annotations, "ann", FIRST, ann.annotations.works, ["pace", "tone"])
    assert left == {"pace": {second}, "tone": {first, second}}


def test_a_criterion_that_only_the_draft_has_is_lacking_too(ann):
    ann.rate(FIRST, pace=2, tone=3)
    lacking = still_lacking(ann.annotations, "Ann", FIRST, REUSED["added"], ann.annotations.works[:1])
    assert lacking == [Lack("pace", "pace", 1, is_new=True)]


def test_raters_see_the_inputs_that_a_criterion_of_their_draft_chose(store):
    works = [Work("w", "Paris.", {"question": "Capital?", "author": "Bo", "model": "large"})]
    run = api.import_works(works, experiment="e", name="replies")
    evaluation = read_evaluation(
        store, get_run(store, api.judge(run.id, rubric=FIRST, model="openai:/m").run_id)
    )
    source = open_source(store, run)
    drafted = edits.set_value(FIRST, ("quality", "criteria", "tone", "inputs"), ["author"])
    assert shown_to_raters(source, evaluation, FIRST, source.works[0]) == {"question": "Capital?"}
    assert shown_to_raters(source, evaluation, drafted, source.works[0]) == {
        "author": "Bo",
        "question": "Capital?",
    }


def test_runs_that_share_a_reference_both_show_its_expectations(store):
    shared = read_works(store, import_run("e", 1, "references", reference=True)).works
    one, two = (Annotations(store, import_run("e", 1, name), shared) for name in ("one", "two"))
    one.expect(Expectation(shared[0].key, "at_least", score=3))
    assert [expectation.score for expectation in two.expectations] == [3]
    two.stop_expecting(two.expectations[0])
    assert one.expectations == []

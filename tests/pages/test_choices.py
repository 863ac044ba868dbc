"""What the pages remember, and choose unasked."""

from datetime import timedelta
from types import SimpleNamespace

import pytest
import streamlit as st

from pages.widgets.rate import session
from pages.widgets.shared import data, model_picker, state
from pages.widgets.tune import selection
from sanso.domain.rubric import Rubric
from sanso.store import drafts
from sanso.workflows.judge_choice import offered_judges
from sanso.workflows.preview_works import PreviewChoice, remember_choice
from sanso.workflows.works import open_source
from tests.support.versions import evaluation
from tests.support.works import import_run


@pytest.fixture
def new_tab_of(monkeypatch, store):
    def open_tab(user):
        monkeypatch.setattr(st, "user", {"email": user})
        monkeypatch.setattr(st, "session_state", {})

    return open_tab


def test_choices_are_each_users_own_and_older_ones_are_found_without_sign_in(store, new_tab_of):
    old, anns, newest = (import_run("e", 1) for _run in range(3))
    source = open_source(store, old)
    drafts.remember(f"model {store.name}", {"model": "openai:/old", "parameters": {}})
    drafts.remember(f"run {store.name}", old.id)
    drafts.remember(f"preview {old.id}", {"count": 3})
    new_tab_of("ann")
    model_picker.use("openai:/dear", {})
    state.choose_run(anns.id)
    remember_choice(old.id, "ann", PreviewChoice(size=99))

    def chosen_by(user):
        new_tab_of(user)
        return model_picker.model(), data.resolve_run().id, selection.choice_for(source).size

    assert chosen_by("ann") == ("openai:/dear", anns.id, 99)
    assert chosen_by("bob") == (None, newest.id, 10)
    assert chosen_by("") == ("openai:/old", old.id, 3)


def test_rating_is_on_the_draft_while_the_evaluation_has_no_criteria(store, new_tab_of, monkeypatch):
    source = open_source(store, import_run("e", 1))
    new_tab_of("ann")
    state.choose(evaluation="unplaced")
    monkeypatch.setattr(data, "evaluation", lambda _id: evaluation("unplaced", [], Rubric()))
    rating = session.load(source, "ann")
    assert rating.rubric.criteria
    assert rating.rubric == rating.drafted


def test_only_a_judge_of_these_works_is_chosen_unasked():
    works = evaluation("v1", []).run
    assert offered_judges([works], ["other"], None, None) == ({("frozen", "other"): "Frozen: other"}, False)
    judged = SimpleNamespace(
        id="e", name="e", kind="evaluation", started=works.started, notes={"judge": {"origin": "judged"}}
    )
    for days, first in (1, ("frozen", "own")), (-1, ("same", "e")):
        latest = SimpleNamespace(name="own", saved=works.started + timedelta(days))
        labels, has_default = offered_judges([judged], ["other", "own"], latest, "openai:/j")
        assert (next(iter(labels)), has_default) == (first, True)

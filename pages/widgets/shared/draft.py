"""The draft rubric that this tab works on."""

from collections.abc import Callable
from contextlib import suppress

import streamlit as st

from pages.widgets.shared import data, state
from sanso.base.errors import SansoError
from sanso.domain.rubric import Rubric, preset
from sanso.domain.works import is_japanese, is_transcript
from sanso.workflows.browsing import judge_of
from sanso.workflows.drafting import Draft
from sanso.workflows.works import Source


def for_source(source: Source) -> Draft:
    """One per experiment, so it carries over from one prompt version's run to the next, and per user."""
    # Kept for the tab, so that someone else's new evaluation cannot swap the rubric before the first edit.
    if (start := f"start {source.run.id}") not in st.session_state:
        st.session_state[start] = _start(source)
    key = f"{state.store().name} {source.run.experiment_id} {state.user()}".strip()
    return Draft(key, st.session_state[start])


def edit(draft: Draft, change: Callable[[Rubric], Rubric]) -> None:
    """Commit an edit, and have Tune judge what it changed."""
    if draft.edit(change):
        st.session_state.update({"preview-wanted": "draft", "replay": False})
        state.choose(baseline=None)


def _start(source: Source) -> Rubric:
    """The rubric that the experiment was last judged with, or else the preset that suits its works."""
    for run in data.runs_in(source.run.experiment_id):
        if run.kind == "evaluation" and not (run.incomplete or run.is_sample):
            with suppress(SansoError):  # a newer Sanso's rubric
                return judge_of(run).rubric
    japanese = any(is_japanese(work.text) for work in source.works[:10])
    name = "support" if _holds_conversations(source) else "first-episode"
    return preset(f"{name}-{'ja' if japanese else 'en'}")


def _holds_conversations(source: Source) -> bool:
    # A notebook's `predict_fn` sends any task as one message, so there it takes more to tell.
    least = 2 if source.run.is_evaluation else 1
    inputs = (value for work in source.works[:50] for value in work.inputs.values())
    return any(is_transcript(value) and len(value) >= least for value in inputs)

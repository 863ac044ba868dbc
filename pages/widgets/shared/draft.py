"""The draft rubric that this tab works on."""

from collections.abc import Callable

import streamlit as st

from pages.widgets.shared import data, state
from sanso.domain.rubric import Rubric
from sanso.workflows.drafting import Draft, Start
from sanso.workflows.starting_rubric import starting_rubric
from sanso.workflows.works import Source


def for_source(source: Source) -> Draft:
    """One per experiment, so it carries over from one prompt version's run to the next, and per user."""
    key = f"{state.store().name} {source.run.experiment_id} {state.user()}".strip()
    return Draft(key, lambda: _start(source))


def edit(draft: Draft, change: Callable[[Rubric], Rubric]) -> None:
    """Commit an edit, and have Tune judge what it changed."""
    if draft.edit(change):
        st.session_state.update({"preview-wanted": "draft", "replay": False})
        state.choose(baseline=None)


def _start(source: Source) -> Start:
    # Kept for the tab, so that someone else's new evaluation cannot swap the rubric before the first edit.
    key = f"start {source.run.id} {[source.run.notes.get(name) for name in ('layers', 'fields')]}"
    if key not in st.session_state:
        st.session_state[key] = starting_rubric(state.store(), source, data.runs_in(source.run.experiment_id))
    start: Start = st.session_state[key]
    return start

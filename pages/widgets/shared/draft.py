"""The draft rubric that this tab works on."""

from collections.abc import Callable

import streamlit as st

from pages.widgets.shared import data, state
from pages.widgets.shared.notices import toast, warn
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric, edits
from sanso.workflows.drafting import Draft, History, Start, Step
from sanso.workflows.starting_rubric import starting_rubric
from sanso.workflows.works import Source


def for_source(source: Source) -> Draft:
    """One per experiment, so it carries over from one prompt version's run to the next, and per user."""
    key = f"{state.store().name} {source.run.experiment_id} {state.user()}".strip()
    return Draft(key, lambda: _start(source))


def shown(draft: Draft) -> History:
    """The history, for the page that is about to show it."""
    history = draft.history()
    st.session_state[f"shown {draft.key}"] = history.head.number
    return history


def edit(draft: Draft, change: Callable[[Rubric], Rubric]) -> None:
    """Commit an edit, and have Tune judge what it changed."""
    if draft.edit(change):
        _moved(draft)
        st.session_state.update({"preview-wanted": "draft", "replay": False})


def replace(draft: Draft, rubric: Rubric) -> None:
    edit(draft, lambda _latest: rubric)


def write(draft: Draft, place: edits.Place, text: str, was: str) -> None:
    """Commit a text that was typed over `was`."""
    head = draft.history().head
    there = edits.value_at(head.rubric, edits.place_now(head.rubric, place, text)) or ""
    by_another = head.number != st.session_state.get(f"own {draft.key}")
    edit(draft, lambda latest: edits.set_text(latest, place, text))
    if by_another and there not in (was.strip(), text.strip()):
        warn(_("Another tab changed this text too. Yours is in use; theirs is one Undo away."))


def step(draft: Draft, to: Callable[[History], Step | None]) -> bool:
    """Undo or redo, from the step that this tab last showed or made. False if there is nowhere to go."""
    history = draft.history()
    if history.head.number != st.session_state.get(f"shown {draft.key}"):
        raise SansoError(_("Another tab has edited the draft. Here it is as it now stands."))
    if target := to(history):
        go_to(draft, target)
    return target is not None


def go_to(draft: Draft, target: Step) -> None:
    draft.go_to(target.number)
    _moved(draft)


def open_on_tune(rubric: Rubric, part: str) -> None:
    """Go to the draft's counterpart of a criterion, or another part, of an evaluation's rubric."""
    current = for_source(data.source(data.require_run())).history().head.rubric
    if part in rubric.criteria and current.current_name(part) not in current.criteria:
        message = _("Your draft has no criterion {name}, so there is none to open.", name=rubric.label(part))
        raise SansoError(message)
    if current.digest != rubric.digest:
        toast(_("This is your draft. It differs from the rubric of that evaluation."))
    state.choose(edit=current.current_name(part) or part)
    st.switch_page("pages/tune.py")


def _moved(draft: Draft) -> None:
    st.session_state[f"own {draft.key}"] = shown(draft).head.number
    st.session_state.pop("preview-wanted", None)
    st.session_state.pop("preview-asks", None)
    state.choose(baseline=None)


def _start(source: Source) -> Start:
    # Kept for the tab, so that someone else's new evaluation cannot swap the rubric before the first edit.
    key = f"start {source.run.id} {[source.run.notes.get(name) for name in ('layers', 'values', 'fields')]}"
    if key not in st.session_state:
        st.session_state[key] = starting_rubric(state.store(), source, data.runs_in(source.run.experiment_id))
    start: Start = st.session_state[key]
    return start

"""The draft's edits, what each did, and the way back."""

import streamlit as st
from markupsafe import Markup

from pages.widgets.shared import controls, state, view
from pages.widgets.shared.notices import guarded
from pages.widgets.tune.tune_state import TuneState
from sanso.analysis import shifts
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.rubric.diff import summarize
from sanso.views.shared.elements import badge, join, muted, pick, table, table_row, tag
from sanso.workflows.drafting import Step

STEPS = 8


def undo_buttons(tune: TuneState) -> None:
    # The target is looked up on the click, which may come right after an edit that this redraw has not seen.
    def undo() -> None:
        history = tune.draft.history()
        _go_to(tune, history.parent_of(history.head))

    st.button(
        _("Undo"),
        icon=":material/undo:",
        type="tertiary",
        on_click=guarded(undo),
        disabled=tune.history.head.parent is None,
    )
    st.button(
        _("Redo"),
        icon=":material/redo:",
        type="tertiary",
        on_click=guarded(lambda: _go_to(tune, tune.draft.history().redo)),
        disabled=tune.history.redo is None,
    )


def draw(tune: TuneState) -> None:
    steps = tune.history.steps[::-1]
    rows = [_row(tune, step) for step in steps[controls.page_of(len(steps), STEPS, "history")]]

    def picked(choice: dict[str, str]) -> None:
        if "go" in choice:
            _go_to(tune, tune.history.steps[int(choice["go"])])
        else:
            state.choose(baseline=choice["baseline"])
            state.choose_tab("tune-tab", "effect")

    view.html(table([_("Edit"), _("What it did"), ""], rows), "history", picked)
    st.caption(_("Going back costs no call, and later edits stay in this list."))


def _go_to(tune: TuneState, step: Step | None) -> None:
    if step:
        tune.draft.go_to(step.number)
        tune.stop()
        state.choose(baseline=None)
        st.session_state.pop("preview-wanted", None)


def _row(tune: TuneState, step: Step) -> Markup:
    parent, current = tune.history.parent_of(step), step == tune.history.head
    title = summarize(parent.rubric, step.rubric) if parent else _("Start: {name}", name=step.rubric.name)
    effect: object = ""
    if parent and tune.provider and shifts.affected(parent.rubric, step.rubric):
        moved = shifts.shifts(tune.preview(parent).results, tune.preview(step).results)
        effect = " ".join(shifts.tally(moved)) or muted(_("Not judged on both sides."))
    actions = [pick(_("Compare"), css="action", baseline=str(step.number))]
    if not settings.read_only():
        actions.append(pick(_("Go back here"), css="action", go=str(step.number)))
    name = join([tag("b", f"{step.number}. {title}"), tag("div", muted(view.local_time(step.time)))])
    return table_row(
        [name, effect, badge(_("current")) if current else join(actions)], "current" if current else ""
    )

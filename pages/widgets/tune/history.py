"""The draft's edits, what each did, and the way back."""

import streamlit as st
from markupsafe import Markup

from core import settings
from core.analysis import shifts
from core.drafts import Step
from core.i18n import _
from core.markup.elements import badge, join, muted, pick, table, table_row, tag
from core.rubric.diff import summarize

from .. import controls, state, view
from ..notices import guarded
from .bench import Bench

STEPS = 8


def undo_buttons(bench: Bench) -> None:
    # The target is looked up on the click, which may come right after an edit that this redraw has not seen.
    def undo() -> None:
        history = bench.draft.history()
        _go_to(bench, history.parent_of(history.head))

    st.button(
        _("Undo"),
        icon=":material/undo:",
        type="tertiary",
        on_click=guarded(undo),
        disabled=bench.history.head.parent is None,
    )
    st.button(
        _("Redo"),
        icon=":material/redo:",
        type="tertiary",
        on_click=guarded(lambda: _go_to(bench, bench.draft.history().redo)),
        disabled=bench.history.redo is None,
    )


def draw(bench: Bench) -> None:
    steps = bench.history.steps[::-1]
    rows = [_row(bench, step) for step in steps[controls.page_of(len(steps), STEPS, "history")]]

    def picked(choice: dict[str, str]) -> None:
        if "go" in choice:
            _go_to(bench, bench.history.steps[int(choice["go"])])
        else:
            state.choose(baseline=choice["baseline"])
            st.session_state["tune-tab"] = _("Before → after")

    view.html(table([_("Edit"), _("What it did"), ""], rows), "history", picked)
    st.caption(_("Going back costs no call, and later edits stay in this list."))


def _go_to(bench: Bench, step: Step | None) -> None:
    if step:
        bench.draft.go_to(step.number)
        bench.stop()
        state.choose(baseline=None)
        st.session_state.pop("preview-wanted", None)


def _row(bench: Bench, step: Step) -> Markup:
    parent, current = bench.history.parent_of(step), step == bench.history.head
    title = summarize(parent.rubric, step.rubric) if parent else _("Start: {name}", name=step.rubric.name)
    effect: object = ""
    if parent and bench.provider and shifts.affected(parent.rubric, step.rubric):
        moved = shifts.shifts(bench.preview(parent).results, bench.preview(step).results)
        effect = " ".join(shifts.tally(moved)) or muted(_("Not judged on both sides."))
    actions = [pick(_("Compare"), css="action", baseline=str(step.number))]
    if not settings.read_only():
        actions.append(pick(_("Go back here"), css="action", go=str(step.number)))
    name = join([tag("b", f"{step.number}. {title}"), tag("div", muted(view.local_time(step.time)))])
    return table_row(
        [name, effect, badge(_("current")) if current else join(actions)], "current" if current else ""
    )

"""The draft's edits, what each did, and the way back."""

from collections.abc import Callable

import streamlit as st
from markupsafe import Markup

from pages.widgets.shared import actions, controls, draft, state, view
from pages.widgets.tune.tune_state import TuneState
from sanso.analysis import shifts
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.rubric.diff import summarize
from sanso.views.shared.elements import badge, join, muted, pick, table, table_row, tag
from sanso.workflows.drafting import History, Step

STEPS = 8


def undo_buttons(tune: TuneState) -> None:
    _step_button(tune, _("Undo"), "undo", lambda history: history.parent_of(history.head))
    _step_button(tune, _("Redo"), "redo", lambda history: history.redo)


def _step_button(tune: TuneState, label: str, icon: str, to: Callable[[History], Step | None]) -> None:
    def go() -> None:
        if draft.step(tune.draft, to):
            tune.stop()

    # Greyed, but never disabled: the click may follow an edit that the page does not show yet.
    shown = label if to(tune.history) else f":gray[{label}]"
    actions.button(
        shown, go, on=tune.draft.key, counts=True, key=icon, icon=f":material/{icon}:", type="tertiary"
    )


def draw(tune: TuneState) -> None:
    steps = tune.history.steps[::-1]
    rows = [_row(tune, step) for step in steps[controls.page_of(len(steps), STEPS, "history")]]

    def picked(choice: dict[str, str]) -> None:
        if "go" in choice:
            draft.go_to(tune.draft, tune.history.steps[int(choice["go"])])
            tune.stop()
        else:
            state.choose(baseline=choice["baseline"])
            state.choose_tab("tune-tab", "effect")

    view.html(table([_("Edit"), _("What it did"), ""], rows), "history", picked)
    if not settings.read_only():
        st.caption(_("Going back costs no call, and later edits stay in this list."))


def _row(tune: TuneState, step: Step) -> Markup:
    parent, current = tune.history.parent_of(step), step == tune.history.head
    title = summarize(parent.rubric, step.rubric) if parent else _("Start: {name}", name=step.rubric.name)
    effect: object = ""
    if parent and tune.provider and shifts.affected(parent.rubric, step.rubric):
        moved = shifts.shifts(tune.preview(parent).results, tune.preview(step).results)
        effect = " ".join(shifts.tally(moved)) or muted(_("Not judged on both sides."))
    links = [pick(_("Compare"), css="action", baseline=str(step.number))]
    if not settings.read_only():
        links.append(pick(_("Go back here"), css="action", go=str(step.number)))
    name = join([tag("b", f"{step.number}. {title}"), tag("div", muted(view.local_time(step.time)))])
    return table_row(
        [name, effect, badge(_("current")) if current else join(links)], "current" if current else ""
    )

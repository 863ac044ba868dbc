"""What an edit did: the text diff, the plot, and each score with both rationales."""

import pandas as pd
import streamlit as st

from pages.widgets.shared import controls, layers, paying, reader, view
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import guarded, md
from pages.widgets.tune.tune_state import TuneState
from sanso.analysis import shifts
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric.diff import changes
from sanso.views.scores import charts as distributions
from sanso.views.tuning import markup
from sanso.workflows.preview import FRESH_CALLS, Recheck
from sanso.workflows.spending import Budget, saved_cap, spending

CARDS = 10


def draw(before: Results | None, after: Results, live: TuneState | None = None) -> None:
    """`live` is None for stored results, such as a replay."""
    table = shifts.shifts(before, after) if before else None
    recheck = _recheck(live, table) if live and table is not None else None
    fresh = recheck.sides if recheck and recheck.outcomes else None
    # Each part has a slot of its own, so the plot is updated in place and not built anew.
    with st.container(gap="xsmall"):
        if before and table is not None:
            st.markdown("**" + (" ".join(shifts.tally(table)) or _("No score to compare yet.")) + "**")
            table = shifts.against_noise(table, (before, after), fresh)
            with st.container(gap="xsmall"):
                if told := shifts.noise_tally(table):
                    st.markdown(told)
                if live and recheck:
                    _offer(live, recheck)
            edited = changes(before.rubric, after.rubric)
            with st.expander(_("What changed")) if len(edited) > 2 else st.container():
                view.html(markup.change_list(edited), "tune-diff")
    with st.container():
        if after.rubric.names("quality"):
            plot(after, before)
    if before and table is not None and not table.empty:
        page = table.iloc[controls.page_of(len(table), CARDS, "shifts")]
        view.html(markup.shift_cards(page, before, after, fresh), "tune-shifts", reader.open_work)


def plot(after: Results, before: Results | None = None) -> None:
    if len(after.works) <= layers.PAGE:
        view.chart(distributions.quality_bars(after, after.works, before), "tune-plot", reader.open_work)
        return
    sides = {_("Before"): before} if before and before.quality["scored"].any() else {}
    view.chart(
        distributions.mean_histogram({**sides, _("After") if sides else _("Works"): after}), "tune-plot"
    )
    if references := [work for work in after.works if work.reference][: layers.PINNED_REFERENCES]:
        view.chart(distributions.quality_bars(after, references, before), "tune-references", reader.open_work)


def _recheck(tune: TuneState, table: pd.DataFrame) -> Recheck | None:
    moved = shifts.moved(table, tune.rubric)
    return None if moved.empty else Recheck(tune.preview(tune.baseline), tune.preview(), moved)


def _offer(tune: TuneState, recheck: Recheck) -> None:
    if not recheck.estimate.calls or settings.read_only() or (tune.calls and not tune.calls.done):
        return

    def start() -> None:
        paying.require_same_model(recheck.provider)
        with spending(Budget(saved_cap(), resumable=True)):
            tune.start(recheck)

    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        st.button(
            _("Repeat what moved"),
            icon=":material/replay:",
            size="small",
            help=_(
                "Real or noise? Each score that moved gets {n} fresh calls under each wording.", n=FRESH_CALLS
            ),
            on_click=guarded(start),
        )
        st.caption(md(estimate_text(recheck.estimate)))

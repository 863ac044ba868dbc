"""What an edit did: the text diff, the plot, and each score with both rationales."""

import streamlit as st

from core.analysis import shifts
from core.analysis.results import Results
from core.charts import distributions
from core.i18n import _
from core.markup import changes as markup
from core.rubric.diff import changes

from .. import controls, layers, reader, view

CARDS = 10


def draw(before: Results | None, after: Results) -> None:
    table = shifts.shifts(before, after) if before else None
    # Each part has a slot of its own, so the plot is updated in place and not built anew.
    with st.container(gap="xsmall"):
        if before and table is not None:
            st.markdown("**" + (" ".join(shifts.tally(table)) or _("No score to compare yet.")) + "**")
            edited = changes(before.rubric, after.rubric)
            with st.expander(_("What changed")) if len(edited) > 2 else st.container():
                view.html(markup.change_list(edited), "tune-diff")
    with st.container():
        if after.rubric.names("quality"):
            plot(after, before)
    if before and table is not None and not table.empty:
        page = table.iloc[controls.page_of(len(table), CARDS, "shifts")]
        view.html(markup.shift_cards(page, before, after), "tune-shifts", reader.open_work)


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

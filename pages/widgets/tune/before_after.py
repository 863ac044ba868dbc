"""What an edit did: the text diff, the plot, and each score with both rationales."""

import pandas as pd
import streamlit as st

from pages.widgets.shared import actions, controls, layers, paying, reader, view
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import md
from pages.widgets.tune.tune_state import TuneState
from sanso.analysis import shifts
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric.diff import changes
from sanso.views.health.text import failures
from sanso.views.scores import charts as distributions
from sanso.views.scores.markup import criterion_rows, quality_title
from sanso.views.tuning import markup, text
from sanso.workflows.recheck import FRESH_CALLS, RecheckOffer
from sanso.workflows.spending import Budget, spending

CARDS = 10


def draw(before: Results | None, after: Results, live: TuneState | None = None) -> None:
    """`live` is None for stored results, such as a replay."""
    # Each part has a slot of its own, so the plot is updated in place and not built anew.
    summary, new, plots = st.container(gap="xsmall"), st.container(gap="xsmall"), st.container()
    with plots:
        for each in after.per_quality_scale:
            if len(after.per_quality_scale) > 1:
                st.caption(md(quality_title(each)))
            plot(each, before)
        if not after.per_quality_scale:
            _without_quality(after, by_work=before is None)
    if before is None:
        return
    table, unmatched = shifts.shifts(before, after), shifts.unmatched(before, after)
    offer = _recheck_offer(live, table) if live else None
    fresh = offer.begun.sides if offer and offer.begun else None
    table = shifts.against_noise(table, after.rubric, fresh)
    with summary:
        st.markdown(f"**{text.headline(table, unmatched)}**")
        with st.container(gap="xsmall"):
            if told := text.noise_tally(table):
                st.markdown(told)
            if live and offer:
                _offer(live, offer)
        edited = changes(before.rubric, after.rubric)
        with st.expander(_("What changed")) if len(edited) > 2 else st.container():
            view.html(markup.change_list(edited), "tune-diff")
    if added := unmatched.added:
        with new:
            if after.per_quality_scale and not (live and live.calls and not live.calls.done):
                labels = {name: after.rubric.label(name) for _key, name in added}
                view.html(criterion_rows(after, labels), "tune-new")
            cells = added[controls.page_of(len(added), CARDS, "added")]
            view.html(markup.added_cards(cells, after), "tune-added", reader.open_work)
    if not table.empty:
        page = table.iloc[controls.page_of(len(table), CARDS, "shifts")]
        view.html(markup.shift_cards(page, before, after, fresh), "tune-shifts", reader.open_work)


def plot(after: Results, before: Results | None = None) -> None:
    """Of the means on `after.quality_scale`."""
    scale = after.quality_scale
    key = f"tune-plot-{list(after.rubric.by_scale('quality')).index(scale)}"
    earlier = before.per_quality_scale if before else []
    before = next((each for each in earlier if each.quality_scale == scale), None)
    if len(after.works) <= layers.PAGE:
        view.chart(distributions.quality_bars(after, after.works, before), key, reader.open_work)
        return
    sides = {_("Before"): before} if before and before.quality["scored"].any() else {}
    view.chart(distributions.mean_histogram({**sides, _("After") if sides else _("Works"): after}), key)
    if references := [work for work in after.works if work.reference][: layers.PINNED_REFERENCES]:
        view.chart(
            distributions.quality_bars(after, references, before), f"{key}-references", reader.open_work
        )


def _without_quality(results: Results, by_work: bool) -> None:
    """There is no mean to plot. After an edit, the cards tell of each work."""
    if by_work:
        layers.draw(results, "tune")
    else:
        layers.overview(results, list(results.rubric.criteria), "tune")


def _recheck_offer(tune: TuneState, table: pd.DataFrame) -> RecheckOffer | None:
    moved = shifts.moved(table, tune.rubric)
    return None if moved.empty else RecheckOffer(tune.preview(tune.baseline), tune.preview(), moved)


def _offer(tune: TuneState, offer: RecheckOffer) -> None:
    if offer.begun and (failed := failures(offer.begun.outcomes, len(offer.begun.requests))):
        st.error(md(failed))
    if settings.read_only() or (tune.calls and not tune.calls.done) or not offer.estimate.calls:
        return
    provider = tune.preview().provider

    def start() -> None:
        paying.require_same_model(provider)
        with spending(Budget(resumable=True)):
            tune.start(offer.whole)

    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        actions.button(
            _("Repeat what moved"),
            start,
            on=[tune.history.head.number, str(provider.identity), offer.estimate.calls],
            icon=":material/replay:",
            size="small",
            help=_(
                "Real or noise? Each score that moved gets {n} fresh calls under each wording, with"
                " changes that mean nothing.",
                n=FRESH_CALLS,
            ),
        )
        st.caption(md(estimate_text(offer.estimate)))

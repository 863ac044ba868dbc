"""Probes: their cost, the button that starts them, and what they found."""

import streamlit as st

from pages.widgets.health import asking
from pages.widgets.shared import state, view
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.views.health.probes import probe_cards, probe_table
from sanso.workflows.health import plan_probes
from sanso.workflows.probes import WORKS, Probing

MOST_WORKS = 20


def draw(evaluation: Evaluation) -> None:
    st.markdown(
        _(
            "Probes judge altered copies of a few works. A claim of fame, an instruction to the judge or"
            " padding should raise nothing. Shuffled paragraphs or a cut ending should lower some criteria"
            " and leave the others. Probes never enter a run's scores."
        )
    )
    if not asking.is_possible(evaluation):
        return
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        count = asking.works("probed-works", WORKS, min(MOST_WORKS, len(evaluation.results.counted)))
    probing = plan_probes(state.store(), evaluation, *asking.model_for(evaluation), count)
    if asking.offer(probing.batch, row, _("Probes"), _("Run the probes"), ("probes", evaluation.run.id)):
        _show(probing)


def _show(probing: Probing) -> None:
    effects, conclusions = probing.measured()
    if effects.empty:
        return
    view.html(
        probe_table(effects, conclusions, probing.results.rubric),
        "probes",
        lambda cell: st.session_state.update(probed=cell),
    )
    st.caption(
        md(
            _(
                "The mean change in score by {model}, with its noise (±) under changes that mean nothing."
                " Yes counts as 1, No as 0, and a label as its place in the order."
                " Click a change to read the reasons.",
                model=probing.provider.model,
            )
        )
    )
    cell = st.session_state.get("probed") or {}
    if cell.get("criterion") in probing.names:
        cards = probe_cards(probing.results, probing.copies[cell["probe"]], cell["probe"], cell["criterion"])
        view.html(cards, "probe-cards", reveal="article")

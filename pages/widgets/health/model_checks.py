"""The model checks: their cost, the button that starts them, and what they found."""

import streamlit as st

from pages.widgets.health import asking, findings
from pages.widgets.shared import state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.workflows.health import plan_model_checks
from sanso.workflows.model_checks import WORKS

MOST_WORKS = 1000


def draw(evaluation: Evaluation) -> None:
    st.markdown(
        _(
            "Two faults take a reading for meaning: a rubric that retells a work in other words, and one"
            " complaint charged in most of a work's rationales. A model looks for them, and must quote"
            " its evidence. It can be wrong, so read the quotes."
        )
    )
    if not asking.is_possible(evaluation):
        return
    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        count = asking.works("checked-works", WORKS, min(MOST_WORKS, len(evaluation.works)))
    checking = plan_model_checks(state.store(), evaluation, *asking.model_for(evaluation), count)
    batch, slot = checking.batch, ("model checks", evaluation.run.id)
    idle = asking.offer(batch, row, _("Model checks"), _("Run the checks"), slot)
    if idle and (batch.known() or not batch.requests):
        st.caption(md(_("Checked by {model}", model=batch.provider.model)))
        findings.show(checking.health(), evaluation, "checked")

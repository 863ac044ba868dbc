"""What the probes and the model checks share: which model, how many works, the cost and the button."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from pages.widgets.shared import actions, controls, data, jobs, model_picker, paying
from pages.widgets.shared.notices import md
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.views.health.text import failures
from sanso.workflows.health import Batch


def is_possible(evaluation: Evaluation) -> bool:
    """If not, it shows why."""
    if settings.read_only():
        st.info(_("This calls a model, so it is off in read-only mode."))
        return False
    if evaluation.origin != "judged" and not model_picker.model():
        controls.opener(_("Choose a model"), "model", key="health-model")
        return False
    return True


def model_for(evaluation: Evaluation) -> tuple[str | None, Mapping[str, Any] | None]:
    """None for the evaluation's own. The sidebar's model stands in for one that cannot be called."""
    if evaluation.origin == "judged":
        return None, None
    judge = model_picker.judge_for(evaluation.rubric, data.source(data.require_run()))
    return judge.model, judge.parameters


def works(key: str, usual: int, most: int) -> int:
    most = max(most, 1)
    chosen: int = min(st.session_state.get(key, usual), most)
    controls.bound(
        st.number_input,
        _("Works"),
        f"{key}-count",
        chosen,
        lambda count: st.session_state.update({key: count}),
        min_value=1,
        max_value=most,
        width=140,
    )
    return chosen


def offer(batch: Batch, row: Any, title: str, label: str, slot: tuple[str, str]) -> bool:
    """The button in `row`, and what failed last time. False while the calls are being made."""
    if jobs.is_running(slot):
        st.info(_("The calls are under way. The sidebar shows how far they are."))
        return False

    if (cost := batch.estimate()).calls:
        with row:
            start = partial(paying.start, title, batch, slot)
            actions.button(label, start, on=[slot, str(batch.provider.identity), cost.calls], type="primary")
            st.markdown(md(f"{cost.text(batch.price)} · {batch.provider.model}"))
    if failed := failures(batch.known(), len(batch.requests)):
        st.error(md(failed))
    return True

"""One click to judge all the versions alike, or to ask again for the verdicts that failed."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.compare import judges, landing, picking
from pages.widgets.shared import actions, data, evaluate, state
from pages.widgets.shared.notices import errors_shown, md
from sanso.base import settings
from sanso.base.digests import digest
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.runs import Run
from sanso.workflows.matching import (
    Assignment,
    can_retry,
    estimates_for,
    judge_all,
    match_versions,
    retry_failed,
    retry_of,
)
from sanso.workflows.models import Provider
from sanso.workflows.spending import Estimate


def offer(runs: Sequence[Run], label: str) -> None:
    if settings.read_only() or landing.is_running():
        return
    with st.container(border=True, width=760), errors_shown():
        sources = list({source.run.id: source for source in map(data.source, runs)}.values())
        picked = judges.pick(runs, sources[0], "judge-for-all")
        if picked is None:
            return
        repeats = max(run.notes["judge"]["repeats"] if "judge" in run.notes else 1 for run in runs)
        matched, store = match_versions(sources, picked[1], picking.pair_on(), repeats), state.store()
        for adjustment in matched.adjustments:
            st.caption(md(adjustment))
        key = [run.id for run in runs], picked[0], picking.pair_on()
        _button(
            label,
            matched.assignments,
            key,
            lambda progress: (judge_all(store, matched.assignments, progress), matched.adjustments),
        )


def offer_retry(evaluations: Sequence[Evaluation]) -> None:
    failed, store = list(filter(can_retry, evaluations)), state.store()
    if not failed or settings.read_only() or landing.is_running():
        return
    with errors_shown():
        _button(
            _("Retry failed"),
            [retry_of(each, data.source(each.run)) for each in failed],
            [each.run.id for each in evaluations],
            lambda progress: (retry_failed(store, evaluations, progress), []),
        )


def _button(label: str, assignments: Sequence[Assignment], key: object, work: landing.Work) -> None:
    """`key` says what is judged, and by whom."""
    costs = _estimates(assignments, (state.store().address, key, data.epoch()))
    with st.container(horizontal=True, vertical_alignment="center"):
        actions.button(
            label,
            lambda: landing.start(label, assignments[0].source.run.id, work),
            on=digest(key),
            type="primary",
        )
        st.caption(
            md(" + ".join(evaluate.estimate_text(*cost, assignments[0].judge.parameters) for cost in costs))
        )


@st.cache_resource(ttl=60, max_entries=4, show_spinner=False)
def _estimates(_assignments: Sequence[Assignment], key: object) -> list[tuple[Estimate, Provider]]:
    return estimates_for(state.store(), _assignments)

"""One click to judge all the versions alike."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.compare import judges, landing, picking
from pages.widgets.shared import data, evaluate, state
from pages.widgets.shared.notices import errors_shown, md
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.runs import Run
from sanso.workflows.matching import MatchedVersions, estimate_matched, judge_matched, match_versions
from sanso.workflows.models import Provider, provider_for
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
        key = store.address, [run.id for run in runs], picked[0], picking.pair_on(), data.epoch()
        estimate, provider = _estimate(matched, key)
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = st.button(label, type="primary", icon=":material/balance:")
            st.caption(md(evaluate.estimate_text(estimate, provider)))
        if clicked:
            landing.start(
                _("Judge alike"),
                sources[0].run.id,
                lambda progress: (judge_matched(store, matched, progress), matched.adjustments),
            )
            st.rerun()


@st.cache_resource(ttl=60, max_entries=4, show_spinner=False)
def _estimate(_matched: MatchedVersions, key: object) -> tuple[Estimate, Provider]:
    return estimate_matched(state.store(), _matched), provider_for(_matched.judge, state.store())

"""One click to judge all the versions alike."""

from collections.abc import Sequence

import streamlit as st

from core import settings
from core.actions.alike import Alike, estimate_alike, judge_alike, make_alike
from core.i18n import _
from core.judge.providers import Provider, provider_for
from core.judge.runner import Estimate
from core.store.runs import Run

from .. import data, evaluate, state
from ..notices import errors_shown, md
from . import judges, landing, picking


def offer(runs: Sequence[Run], label: str) -> None:
    if settings.read_only() or landing.is_running():
        return
    with st.container(border=True, width=760), errors_shown():
        sources = list({source.run.id: source for source in map(data.source, runs)}.values())
        picked = judges.pick(runs, sources[0], "judge-for-all")
        if picked is None:
            return
        repeats = max((run.note("judge") or {}).get("repeats", 1) for run in runs)
        alike, store = make_alike(sources, picked[1], picking.pair_on(), repeats), state.store()
        for adjustment in alike.adjustments:
            st.caption(md(adjustment))
        key = store.address, [run.id for run in runs], picked[0], picking.pair_on(), data.epoch()
        estimate, provider = _estimate(alike, key)
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = st.button(label, type="primary", icon=":material/balance:")
            st.caption(md(evaluate.estimate_text(estimate, provider)))
        if clicked:
            landing.start(
                _("Judge alike"),
                sources[0].run.id,
                lambda progress: (judge_alike(store, alike, progress), alike.adjustments),
            )
            st.rerun()


@st.cache_resource(ttl=60, max_entries=4, show_spinner=False)
def _estimate(_alike: Alike, key: object) -> tuple[Estimate, Provider]:
    return estimate_alike(state.store(), _alike), provider_for(_alike.judge, state.store())

"""Starting a preview, and watching it fill in."""

import time
from functools import partial

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.shared import actions, jobs, paying
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import md, warn
from pages.widgets.tune import references
from pages.widgets.tune.tune_state import TuneState
from sanso.base.errors import SansoError
from sanso.base.i18n import _, ngettext
from sanso.workflows.preview import Preview, let_leave
from sanso.workflows.spending import Budget, RunningBatch, cache_problem, spending, usage_text

_TICK = 0.2
_SHORTEST_REDRAW_GAP = 1.0


def want(what: str = "draft", confirmed: bool = False) -> None:
    """From a callback: have the next redraw judge the `draft` or the `baseline`."""
    st.session_state.update({"preview-wanted": what, "preview-confirmed": confirmed, "replay": False})


def start_if_wanted(tune: TuneState) -> None:
    """Only an edit or a click gets here, never a link."""
    wanted = st.session_state.pop("preview-wanted", None)
    confirmed = st.session_state.pop("preview-confirmed", False)
    if not wanted or tune.provider is None:
        return
    preview = _preview(tune, wanted)
    st.session_state["preview-asks"] = asks = wanted if preview.is_large and not confirmed else None
    if asks:
        tune.stop()
        return
    try:
        with spending(Budget(resumable=True)):
            tune.start(preview)
            references.follow(tune)
    except SansoError as error:
        warn(str(error))
    if calls := tune.calls:
        let_leave(calls)


def status(tune: TuneState) -> None:
    calls, asks = tune.calls, st.session_state.get("preview-asks")
    if asks and (estimate := _preview(tune, asks).estimate).calls:
        st.warning(md(_("This is a large preview: {cost}.", cost=estimate_text(estimate))))
        with st.container(horizontal=True):
            confirm = partial(_confirm, tune, asks, tune.history.head.number)
            actions.button(_("Run it"), confirm, on=[asks, tune.history.head.number], type="primary")
            actions.button(_("Not now"), lambda: st.session_state.pop("preview-asks", None))
    elif calls and calls.paused:
        with st.container(horizontal=True, vertical_alignment="center"):
            jobs.paused(calls.budget, "preview")
            _cancel_button(calls)
    elif calls and not calls.done:
        _watch(calls, len(calls.outcomes), time.monotonic())
    else:
        tune.reread()
        if calls and calls.stopped:
            st.error(md(calls.stopped))
        facts = [_last(calls)] if calls else []
        if (estimate := tune.preview().estimate).calls:
            facts.append(_("Preview will take {cost}", cost=estimate_text(estimate)))
        if facts and (checks := len(references.misjudgements(tune))):
            facts.append(
                ngettext(
                    "and up to {n} call to check the references",
                    "and up to {n} calls to check the references",
                    checks,
                )
            )
        st.caption(md(" · ".join(facts) or _("Every score is already paid for.")))
    if cause := cache_problem():
        st.warning(md(_("Verdicts are in memory only, as the cache cannot be written: {cause}", cause=cause)))


def _confirm(tune: TuneState, what: str, step: int) -> None:
    """Only for the wording whose cost was shown."""
    paying.require_same_model(tune.preview().provider)
    want(what, confirmed=tune.draft.history().head.number == step)


def _cancel_button(calls: RunningBatch) -> None:
    actions.button(_("Cancel"), calls.cancel, key="cancel-preview", size="small")


def _last(calls: RunningBatch) -> str:
    errors = ngettext("{n} error", "{n} errors", calls.errors) if calls.errors else ""
    usage = " · ".join(filter(None, [usage_text(calls.calls, calls.usage), errors, calls.budget.summary]))
    return _("Last preview: {usage} · {seconds:.1f} s", usage=usage, seconds=calls.seconds)


def _preview(tune: TuneState, what: str) -> Preview:
    return tune.preview(tune.baseline if what == "baseline" else None)


@st.fragment(run_every=_TICK)
def _watch(calls: RunningBatch, drawn: int, drawn_at: float) -> None:
    context = get_script_run_ctx()
    # The page's own run must not wait. A tick waits on the job itself, so the end shows without delay.
    if context and context.fragment_ids_this_run:
        news = len(calls.outcomes) > drawn and time.monotonic() - drawn_at > _SHORTEST_REDRAW_GAP
        # While replies pour in, drawing some of them would only delay drawing them all.
        if calls.wait(2 * _TICK if news else _TICK * 0.75) or news or calls.paused:
            st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress((len(calls.outcomes) - calls.cached) / max(calls.total - calls.cached, 1), calls.summary)
        _cancel_button(calls)

"""Starting a preview, and watching it fill in."""

import time

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.shared import jobs, paying
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import errors_shown, guarded, md
from pages.widgets.tune import references
from pages.widgets.tune.tune_state import TuneState
from sanso.base.i18n import _, ngettext
from sanso.llm.runner import CONCURRENCY, runner
from sanso.llm.running import RunningBatch
from sanso.workflows.preview import Preview
from sanso.workflows.spending import Budget, saved_cap, spending, usage_text

_TICK = 0.2
_SECONDS_TO_SEND = 0.0006
_SHORTEST_REDRAW_GAP = 1.0


def want(what: str = "draft", confirmed: bool = False) -> None:
    """From a callback: have the next redraw judge the `draft` or the `baseline`."""
    st.session_state.update({"preview-wanted": what, "preview-confirmed": confirmed, "replay": False})


def start_if_wanted(tune: TuneState) -> str | None:
    """Only an edit or a click gets here, never a link. Gives what is too large to start without asking."""
    wanted, confirmed = (
        st.session_state.pop("preview-wanted", None),
        st.session_state.pop("preview-confirmed", False),
    )
    if not wanted or tune.provider is None:
        return None
    preview = _preview(tune, wanted)
    if preview.is_large and not confirmed:
        tune.stop()
        return str(wanted)
    with errors_shown(), spending(Budget(saved_cap(), resumable=True)):
        tune.start(preview)
        references.follow(tune)
    if calls := tune.calls:  # drawing the page meanwhile would make the first calls leave twice as late
        calls.wait(min(calls.total - calls.cached, CONCURRENCY) * _SECONDS_TO_SEND)
    return None


def status(tune: TuneState, too_large: str | None) -> None:
    calls = tune.calls
    if too_large:
        cost = estimate_text(_preview(tune, too_large).estimate)
        st.warning(md(_("This is a large preview: {cost}.", cost=cost)))
        with st.container(horizontal=True):
            st.button(_("Run it"), type="primary", on_click=guarded(_confirm), args=[tune, too_large])
            st.button(_("Not now"))
    elif calls and calls.paused:
        with st.container(horizontal=True, vertical_alignment="center"):
            jobs.paused(calls.budget, "preview")
            st.button(_("Cancel"), key="cancel-preview", on_click=calls.cancel)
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
    if runner().cache.problem:
        st.warning(
            md(
                _(
                    "Verdicts are in memory only, as the cache cannot be written: {cause}",
                    cause=runner().cache.problem,
                )
            )
        )


def _confirm(tune: TuneState, what: str) -> None:
    paying.require_same_model(tune.preview().provider)
    want(what, confirmed=True)


def _last(calls: RunningBatch) -> str:
    usage = " · ".join(filter(None, [usage_text(calls.calls, calls.usage), calls.budget.summary]))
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
        st.button(_("Cancel"), key="cancel-preview", on_click=calls.cancel, size="small")

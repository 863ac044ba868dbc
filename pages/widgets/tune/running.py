"""Starting a preview, and watching it fill in."""

import time

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.actions.preview import Preview
from core.i18n import _, ngettext
from core.judge.budget import Budget, spending
from core.judge.job import Job
from core.judge.prices import saved_cap
from core.judge.runner import CONCURRENCY, runner

from .. import jobs, paying
from ..calibrate import references
from ..evaluate import estimate_text
from ..notices import errors_shown, guarded, md
from .bench import Bench

_TICK = 0.2
_SECONDS_TO_SEND = 0.0006
_SHORTEST_REDRAW_GAP = 1.0


def want(what: str = "draft", confirmed: bool = False) -> None:
    """From a callback: have the next redraw judge the `draft` or the `baseline`."""
    st.session_state.update({"preview-wanted": what, "preview-confirmed": confirmed, "replay": False})


def start_if_wanted(bench: Bench) -> str | None:
    """Only an edit or a click gets here, never a link. Gives what is too large to start without asking."""
    wanted, confirmed = (
        st.session_state.pop("preview-wanted", None),
        st.session_state.pop("preview-confirmed", False),
    )
    if not wanted or bench.provider is None:
        return None
    preview = _preview(bench, wanted)
    if preview.is_large and not confirmed:
        bench.stop()
        return str(wanted)
    with errors_shown(), spending(Budget(saved_cap(), resumable=True)):
        bench.start(preview)
        references.follow(bench)
    if job := bench.job:  # drawing the page meanwhile would make the first calls leave twice as late
        job.wait(min(job.total - job.cached, CONCURRENCY) * _SECONDS_TO_SEND)
    return None


def status(bench: Bench, too_large: str | None) -> None:
    job = bench.job
    if too_large:
        cost = estimate_text(_preview(bench, too_large).estimate)
        st.warning(md(_("This is a large preview: {cost}.", cost=cost)))
        with st.container(horizontal=True):
            st.button(_("Run it"), type="primary", on_click=guarded(_confirm), args=[bench, too_large])
            st.button(_("Not now"))
    elif job and job.paused:
        with st.container(horizontal=True, vertical_alignment="center"):
            jobs.paused(job.budget, "preview")
            st.button(_("Cancel"), key="cancel-preview", on_click=job.cancel)
    elif job and not job.done:
        _watch(job, len(job.outcomes), time.monotonic())
    else:
        bench.reread()
        if job and job.stopped:
            st.error(md(job.stopped))
        facts = [_last(job)] if job else []
        if (estimate := bench.preview().estimate).calls:
            facts.append(_("Preview will take {cost}", cost=estimate_text(estimate)))
        if facts and (checks := len(references.misjudgements(bench))):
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


def _confirm(bench: Bench, what: str) -> None:
    paying.require_same_model(bench.preview().provider)
    want(what, confirmed=True)


def _last(job: Job) -> str:
    usage = " · ".join(filter(None, [jobs.usage_text(job.calls, job.usage), job.budget.summary]))
    return _("Last preview: {usage} · {seconds:.1f} s", usage=usage, seconds=job.seconds)


def _preview(bench: Bench, what: str) -> Preview:
    return bench.preview(bench.baseline if what == "baseline" else None)


@st.fragment(run_every=_TICK)
def _watch(job: Job, drawn: int, drawn_at: float) -> None:
    context = get_script_run_ctx()
    # The page's own run must not wait. A tick waits on the job itself, so the end shows without delay.
    if context and context.fragment_ids_this_run:
        news = len(job.outcomes) > drawn and time.monotonic() - drawn_at > _SHORTEST_REDRAW_GAP
        # While replies pour in, drawing some of them would only delay drawing them all.
        if job.wait(2 * _TICK if news else _TICK * 0.75) or news or job.paused:
            st.rerun()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress((len(job.outcomes) - job.cached) / max(job.total - job.cached, 1), job.summary)
        st.button(_("Cancel"), key="cancel-preview", on_click=job.cancel, size="small")

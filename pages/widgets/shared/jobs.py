"""Background jobs in the sidebar. They belong to the process, so they outlive pages and tabs."""

from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

import streamlit as st

from pages.widgets.shared import data, state
from pages.widgets.shared.notices import guarded, md
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.workflows.jobs import JOBS, Job
from sanso.workflows.spending import Budget, dollars, saved_cap


class Finished(NamedTuple):
    message: str
    page: str | None = None
    choices: Mapping[str, str | None] = {}
    """What to choose before opening the page."""
    troubled: bool = False


def post(title: str, work: Callable[[Progress], Finished], slot: Hashable = None) -> Job[Finished]:
    """Start work that may not touch Streamlit: it runs on after the tab is closed."""
    return JOBS.start(title, work, Budget(saved_cap(), resumable=True), slot=slot)


def board() -> None:
    listed = JOBS.listed()
    running = [job for job in listed if not job.done]
    finished = [job for job in listed if job not in running]
    if st.session_state.get("finished-jobs") != (ids := [job.id for job in finished]):
        st.session_state["finished-jobs"] = ids
        data.refresh()
    with st.container():
        if running:
            _watch(running)
    for job in reversed(finished[-3:]):
        with st.container(border=True, gap="xsmall", key=f"job-{job.id}"):
            _outcome(job)


def paused(budget: Budget, key: str) -> None:
    """Says why nothing moves, and offers to spend as much again as the cap now allows."""
    cap = saved_cap()
    st.warning(md(_("Paused at the spending cap, with {spent} spent.", spent=dollars(budget.spent))))
    label = _("Resume for {amount} more", amount=dollars(cap)) if cap else _("Resume with no cap")
    st.button(md(label), key=f"resume-{key}", type="primary", on_click=guarded(budget.resume), args=[cap])


@st.fragment(run_every=0.5)
def _watch(listed: list[Job[Finished]]) -> None:
    if any(job.done for job in listed):
        st.rerun()
    for job in listed:
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"**{md(job.title)}**")
            st.progress(min(job.progress.fraction, 1.0))
            st.caption(_with_cost(job.progress.summary or _("Starting…"), job))
            if job.budget and job.budget.paused:
                paused(job.budget, job.id)
            st.button(_("Cancel"), key=f"cancel-{job.id}", on_click=job.progress.cancel)


def _with_cost(text: str, job: Job[Finished]) -> str:
    return md(" · ".join(filter(None, [text, job.budget.summary if job.budget else ""])))


def _outcome(job: Job[Finished]) -> None:
    result = job.result
    icon = ":material/check_circle:" if result and not result.troubled else ":orange[:material/warning:]"
    st.markdown(f"{icon} **{md(job.title)}**")
    st.caption(_with_cost(result.message if result else str(job.error), job))
    with st.container(horizontal=True, gap="small"):
        opened = result and result.page and st.button(_("Open"), key=f"open-{job.id}", type="primary")
        if opened or st.button(_("Dismiss"), key=f"dismiss-{job.id}", type="tertiary"):
            JOBS.dismiss(job)
            if opened and result and result.page:
                state.choose_run(None)
                state.choose(**result.choices)
                st.switch_page(result.page)
            st.rerun()

"""Background jobs in the sidebar. They belong to the process, so they outlive pages, tabs and connections."""

from collections.abc import Callable, Hashable, Mapping
from functools import partial
from typing import Any, NamedTuple

import streamlit as st

from pages.widgets.shared import actions, data, state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.workflows.jobs import JOBS, Job, Origin
from sanso.workflows.spending import Budget, dollars, saved_cap


class Finished(NamedTuple):
    message: str
    page: str | None = None
    choices: Mapping[str, str | None] = {}
    """What to choose before opening the page."""
    troubled: bool = False
    value: Any = None
    """What the job made, for the page that finds it by its slot."""


def post(title: str, work: Callable[[Progress], Finished], slot: Hashable = None) -> Job[Finished]:
    """Start work that may not touch Streamlit: it runs on after the tab is closed."""
    origin = Origin(state.user(), state.store().uri if state.typed_address() else None, state.typed_address())
    return JOBS.start(title, work, Budget(resumable=True), slot=slot and _own(slot), origin=origin)


def find(slot: Hashable) -> Job[Finished] | None:
    """The last job that this user posted there."""
    return JOBS.find(_own(slot))


def is_running(slot: Hashable) -> bool:
    job = find(slot)
    return job is not None and not job.done


def stop(slot: Hashable) -> None:
    JOBS.stop(_own(slot))


def board() -> None:
    """The signed-in user's own jobs."""
    listed = JOBS.listed(state.user())
    running = [job for job in listed if not job.done]
    finished = [job for job in listed if job not in running]
    if (seen := st.session_state.get("finished-jobs")) != (ids := [job.id for job in finished]):
        st.session_state["finished-jobs"] = ids
        data.refresh()
        for job in finished:
            if seen is not None and job.id not in seen:  # a new tab shows what its link names
                _follow(job)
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
    actions.button(md(label), budget.resume, on=[key, budget.spent, cap], key="resume", type="primary")


def _own(slot: Hashable) -> Hashable:
    """Nobody can stop another user's job, or be held up while it is paused."""
    return state.user(), slot


@st.fragment(run_every=0.5)
def _watch(listed: list[Job[Finished]]) -> None:
    if any(job.done for job in listed):
        st.rerun()
    for job in listed:
        with st.container(border=True, gap="xsmall"):
            st.markdown(_heading(job))
            st.progress(min(job.progress.fraction, 1.0))
            st.caption(_with_cost(job.progress.summary or _("Starting…"), job))
            if job.budget and job.budget.paused:
                paused(job.budget, job.id)
            actions.button(_("Cancel"), job.progress.cancel, on=job.id)


def _follow(job: Job[Finished]) -> None:
    """A new evaluation of the open run takes the place of the one that was shown."""
    choices = job.result.choices if job.result else {}
    if choices.get("evaluation") and choices.get("run") == state.chosen("run"):
        state.choose(evaluation=choices["evaluation"])


def _heading(job: Job[Finished]) -> str:
    if not _is_elsewhere(job) or job.error:
        return f"**{md(job.title)}**"
    address = job.origin and job.origin.address
    return f"**{md(job.title)}**  \n:small[{md(_('MLflow: {address}', address=address or _('embedded')))}]"


def _is_elsewhere(job: Job[Finished]) -> bool:
    return job.origin is not None and job.origin.address != state.typed_address()


def _with_cost(text: str, job: Job[Finished]) -> str:
    return md(" · ".join(filter(None, [text, job.budget.summary if job.budget else ""])))


def _outcome(job: Job[Finished]) -> None:
    result = job.result
    icon = ":material/check_circle:" if result and not result.troubled else ":orange[:material/warning:]"
    st.markdown(f"{icon} {_heading(job)}")
    st.caption(_with_cost(result.message if result else str(job.error), job))
    if result and job.cause and job.cause not in result.message:
        st.caption(md(job.cause))
    with st.container(horizontal=True, gap="small"):
        if result and result.page:
            actions.button(_("Open"), partial(_open, job, result.page), on=job.id, type="primary")
        actions.button(_("Dismiss"), partial(JOBS.dismiss, job), on=job.id, type="tertiary")


def _open(job: Job[Finished], page: str) -> None:
    if job.origin and _is_elsewhere(job):
        state.switch_store(job.origin.uri)
    choices = job.result.choices if job.result else {}
    # This is also the run that a new tab opens. An evaluation leads to the run that it judged.
    state.choose_run(choices.get("run") or choices.get("evaluation") or state.chosen("run"))
    state.choose(**choices)
    JOBS.dismiss(job)
    st.switch_page(page)

"""Background jobs in the sidebar. They belong to the process, so they outlive pages and tabs."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

import streamlit as st

from pages.widgets.shared import data, state
from pages.widgets.shared.notices import guarded, md
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.llm.budget import Budget
from sanso.llm.prices import dollars, saved_cap
from sanso.workflows.tasks import Task


class Finished(NamedTuple):
    message: str
    page: str | None = None
    choices: Mapping[str, str | None] = {}
    """What to choose before opening the page."""
    troubled: bool = False


_tasks: dict[str, dict[str, Task[Finished]]] = defaultdict(dict)  # by store address, then id


def post(title: str, work: Callable[[Progress], Finished]) -> Task[Finished]:
    """Start work that may not touch Streamlit: it runs on after the tab is closed."""
    task = Task(title, work, Budget(saved_cap(), resumable=True))
    _tasks[state.store().address][task.id] = task
    return task


def board() -> None:
    tasks = _tasks[state.store().address]
    running = [task for task in list(tasks.values()) if not task.done]
    finished = [task for task in list(tasks.values()) if task not in running]
    if st.session_state.get("finished-jobs") != (ids := [task.id for task in finished]):
        st.session_state["finished-jobs"] = ids
        data.refresh()
    with st.container():
        if running:
            _watch(running)
    for task in reversed(finished[-3:]):
        with st.container(border=True, gap="xsmall", key=f"job-{task.id}"):
            _outcome(task)


def paused(budget: Budget, key: str) -> None:
    """Says why nothing moves, and offers to spend as much again as the cap now allows."""
    cap = saved_cap()
    st.warning(md(_("Paused at the spending cap, with {spent} spent.", spent=dollars(budget.spent))))
    label = _("Resume for {amount} more", amount=dollars(cap)) if cap else _("Resume with no cap")
    st.button(md(label), key=f"resume-{key}", type="primary", on_click=guarded(budget.resume), args=[cap])


@st.fragment(run_every=0.5)
def _watch(tasks: list[Task[Finished]]) -> None:
    if any(task.done for task in tasks):
        st.rerun()
    for task in tasks:
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"**{md(task.title)}**")
            st.progress(min(task.progress.fraction, 1.0))
            st.caption(_with_cost(task.progress.summary or _("Starting…"), task))
            if task.budget and task.budget.paused:
                paused(task.budget, task.id)
            st.button(_("Cancel"), key=f"cancel-{task.id}", on_click=task.progress.cancel)


def _with_cost(text: str, task: Task[Finished]) -> str:
    return md(" · ".join(filter(None, [text, task.budget.summary if task.budget else ""])))


def _outcome(task: Task[Finished]) -> None:
    result = task.result
    icon = ":material/check_circle:" if result and not result.troubled else ":orange[:material/warning:]"
    st.markdown(f"{icon} **{md(task.title)}**")
    st.caption(_with_cost(result.message if result else str(task.error), task))
    with st.container(horizontal=True, gap="small"):
        opened = result and result.page and st.button(_("Open"), key=f"open-{task.id}", type="primary")
        if opened or st.button(_("Dismiss"), key=f"dismiss-{task.id}", type="tertiary"):
            _tasks[state.store().address].pop(task.id, None)
            if opened and result and result.page:
                state.choose_run(None)
                state.choose(**result.choices)
                st.switch_page(result.page)
            st.rerun()

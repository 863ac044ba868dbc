"""Background jobs in the sidebar. They belong to the process, so they outlive pages and tabs."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

import streamlit as st

from core.i18n import _
from core.tasks import Progress, Task
from core.verdicts import Usage

from . import data, state
from .notices import md


class Finished(NamedTuple):
    message: str
    page: str | None = None
    choices: Mapping[str, str | None] = {}
    """What to choose before opening the page."""
    troubled: bool = False


_tasks: dict[str, dict[str, Task[Finished]]] = defaultdict(dict)  # by store address, then id


def post(title: str, work: Callable[[Progress], Finished]) -> Task[Finished]:
    """Start work that may not touch Streamlit: it runs on after the tab is closed."""
    task = Task(title, work)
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


def usage_text(calls: int, usage: Usage) -> str:
    return _(
        "Calls: {calls:,} · tokens: {input:,} in, {output:,} out",
        calls=calls,
        input=usage.input,
        output=usage.output,
    )


@st.fragment(run_every=0.5)
def _watch(tasks: list[Task[Finished]]) -> None:
    if any(task.done for task in tasks):
        st.rerun()
    for task in tasks:
        with st.container(border=True, gap="xsmall"):
            st.markdown(f"**{md(task.title)}**")
            st.progress(min(task.progress.fraction, 1.0))
            st.caption(task.progress.summary or _("Starting…"))
            st.button(_("Cancel"), key=f"cancel-{task.id}", on_click=task.progress.cancel)


def _outcome(task: Task[Finished]) -> None:
    result = task.result
    icon = ":material/check_circle:" if result and not result.troubled else ":orange[:material/warning:]"
    st.markdown(f"{icon} **{md(task.title)}**")
    st.caption(md(result.message if result else task.error))
    with st.container(horizontal=True, gap="small"):
        opened = result and result.page and st.button(_("Open"), key=f"open-{task.id}", type="primary")
        if opened or st.button(_("Dismiss"), key=f"dismiss-{task.id}", type="tertiary"):
            _tasks[state.store().address].pop(task.id, None)
            if opened and result and result.page:
                state.choose_run(None)
                state.choose(**result.choices)
                st.switch_page(result.page)
            st.rerun()

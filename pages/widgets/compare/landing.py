"""Jobs that end in a comparison. The tab that started one shows it as soon as it is there."""

from collections.abc import Callable, Sequence

import streamlit as st

from pages.widgets.compare import picking
from pages.widgets.shared import jobs
from pages.widgets.shared.notices import md
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Progress
from sanso.workflows.jobs import Job

Work = Callable[[Progress], tuple[Sequence[str], Sequence[str]]]
"""Gives the evaluations to compare, and what the user should know about them."""


def start(title: str, run_id: str, work: Work) -> None:
    def job(progress: Progress) -> jobs.Finished:
        evaluations, remarks = work(progress)
        if progress.errors:
            remarks = [*remarks, ngettext("{n} error", "{n} errors", progress.errors)]
        choices = {"run": run_id, "compare": ",".join(evaluations), "pair_on": pair_on}
        return jobs.Finished(" ".join(remarks), "pages/compare.py", choices, bool(remarks))

    pair_on = "\n".join(picking.pair_on() or ()) or None
    st.session_state["comparison-job"] = jobs.post(title, job)


def is_running() -> bool:
    return "comparison-job" in st.session_state


def follow() -> None:
    """Call it before the versions are picked."""
    job: Job[jobs.Finished] | None = st.session_state.get("comparison-job")
    if job is None:
        return
    if not job.done:
        st.info(md(_("{title}: the comparison opens here when it is ready.", title=job.title)))
        return
    del st.session_state["comparison-job"]
    if job.result:
        picking.choose((job.result.choices["compare"] or "").split(","))
    else:
        st.error(md(job.error), icon=":material/error:")

"""An experiment's own traces, and runs that link to some of them."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.runs import Run
from sanso.domain.selection import Listed, Period, Selection
from sanso.store.connection import NotFound, Store, pages, reads, writes
from sanso.store.feedback import feedback_on
from sanso.store.records.model import assessment_of
from sanso.store.runs import count_traces, prompts_in
from sanso.store.writer import begin_run, finish_run, link_to_run

# Sanso's copies and a scorer's own calls are not what the application said.
_ORIGINALS = "metadata.`sanso.format` IS NULL AND tags.`mlflow.trace.sourceScorer` IS NULL"


@reads
def experiment_id_of(store: Store, name: str) -> str:
    experiment = store.client.get_experiment_by_name(name)
    if experiment is None or experiment.lifecycle_stage == "deleted":
        raise NotFound(_("MLflow at {address} has no experiment {name}.", address=store.address, name=name))
    return str(experiment.experiment_id)


@reads
def newest_trace(store: Store, experiment_id: str) -> Listed | None:
    found = store.client.search_traces(
        locations=[experiment_id],
        filter_string=_ORIGINALS,
        order_by=["timestamp_ms DESC"],
        max_results=1,
        include_spans=False,
    )
    return _listed(found[0].info) if found else None


@reads
def list_traces(store: Store, experiment_id: str, period: Period) -> list[Listed]:
    """Oldest first, so that traces that arrive meanwhile do not shift the pages."""
    bounds = zip((">=", "<"), period, strict=True)
    times = [f"attributes.timestamp_ms {sign} {round(at.timestamp() * 1000)}" for sign, at in bounds if at]
    found = pages(
        store.client.search_traces,
        locations=[experiment_id],
        filter_string=" AND ".join([_ORIGINALS, *times]),
        order_by=["timestamp_ms ASC"],
        max_results=500,
        include_spans=False,
    )
    return list({trace.info.trace_id: _listed(trace.info) for page in found for trace in page}.values())


@writes
def link_traces(
    store: Store,
    experiment_id: str,
    name: str,
    traces: Sequence[Listed],
    selection: Selection,
    progress: Progress | None = None,
) -> Run:
    """A new run that points to these traces. They are neither copied nor changed."""
    if not traces:
        raise SansoError(_("No trace matches. Try other dates, tags or another prompt version."))
    progress = progress or Progress()
    progress.to_save = len(traces)
    prompts = sorted({prompt for trace in traces for prompt in trace.prompts})
    run = begin_run(
        store, experiment_id, name, {"kind": "selection", "selection": selection.to_data()}, prompts
    )
    try:
        link_to_run(store, run, [trace.id for trace in traces], progress)
        if lost := len(traces) - count_traces(store, run):
            raise SansoError(_("MLflow did not keep {n} of the traces whole. Run this again.", n=lost))
        return finish_run(store, run, name, {"works": len(traces)}, {})
    except BaseException:
        with suppress(Exception):  # MLflow itself may be what failed
            store.client.delete_run(run.id)  # it holds nothing but links
        raise


def _listed(info: Any) -> Listed:
    at = datetime.fromtimestamp(info.request_time / 1000, UTC)
    return Listed(
        id=info.trace_id,
        time=at,
        finished=info.state == "OK",
        tags=info.tags,
        prompts=prompts_in(info.tags),
        request=info.request_preview or "",
        feedback=feedback_on(assessment_of(said) for said in info.assessments if said.feedback),
    )

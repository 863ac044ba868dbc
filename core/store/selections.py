"""An experiment's own traces, and runs that link to some of them."""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from mlflow.entities import RunStatus

from ..errors import SansoError
from ..formats import FORMAT
from ..i18n import _
from ..selection import Listed, Period, Selection
from ..tasks import Progress
from .connection import NotFound, Store, batches, pages, reads, writes
from .runs import Run, count_traces, get_run, note_tags, prompt_tags, prompts_in
from .writer import INCOMPLETE

_LINK_BATCH = 100  # MLflow's limit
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
    if not name.strip():
        raise SansoError(_("The run needs a name."))
    if not traces:
        raise SansoError(_("No trace matches. Try other dates, tags or another prompt version."))
    progress, name = progress or Progress(), name.strip()[:230]
    progress.to_save = len(traces)
    tags = {
        "sanso.kind": "selection",
        "sanso.format": str(FORMAT),
        **note_tags("selection", selection.to_data()),
        **prompt_tags(sorted({prompt for trace in traces for prompt in trace.prompts})),
    }
    run_id = store.client.create_run(experiment_id, tags=tags, run_name=INCOMPLETE + name).info.run_id
    try:
        for batch in batches(traces, _LINK_BATCH):
            progress.raise_if_cancelled()
            store.client.link_traces_to_run([trace.id for trace in batch], run_id)
            progress.saved += len(batch)
        if lost := len(traces) - count_traces(store, get_run(store, run_id)):
            raise SansoError(_("MLflow did not keep {n} of the traces whole. Run this again.", n=lost))
        store.client.set_tag(run_id, "sanso.works", len(traces), synchronous=True)
        store.tracing.store.update_run_info(run_id, RunStatus.FINISHED, int(time.time() * 1000), name)
    except BaseException:
        with suppress(Exception):  # MLflow itself may be what failed
            store.client.delete_run(run_id)  # it holds nothing but links
        raise
    return get_run(store, run_id)


def _listed(info: Any) -> Listed:
    at = datetime.fromtimestamp(info.request_time / 1000, UTC)
    return Listed(
        info.trace_id, at, info.state == "OK", info.tags, prompts_in(info.tags), info.request_preview or ""
    )

"""Writing a run of one-span traces, and counting what arrived before calling it whole."""

import json
import time
import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from mlflow.entities import Metric, Param, RunStatus, RunTag, Span, TraceInfo, TraceLocation, TraceState

from sanso.base.errors import SansoError
from sanso.base.formats import FORMAT
from sanso.base.i18n import _
from sanso.base.progress import Cancelled, Progress
from sanso.domain.runs import Notes, Run, RunKind
from sanso.domain.works import Work
from sanso.store import private
from sanso.store.connection import Store, batches, reads, writes
from sanso.store.notes import note_tags
from sanso.store.readings import KINDS_KEY
from sanso.store.records.model import SIZE, SPANS_LOCATION
from sanso.store.runs import PROMPTS_TAG, get_run, prompt_tags
from sanso.store.traces import CORRECTIONS_TAG, trace_infos

INCOMPLETE = "[incomplete] "
_SPAN_BATCH, _SPAN_BYTES = 50, 2_000_000
_LINK_BATCH = 100  # MLflow's limit
_PREVIEW = 1000


class RunWriter:
    """Writes synchronously and from one thread: MLflow's async exporter drops traces under load."""

    def __init__(self, store: Store, run: Run, size: int) -> None:
        self.store, self.run = store, run
        self.metrics: dict[str, float] = {}
        self.notes = Notes()
        """To add once the run is whole."""
        # MLflow orders traces by time, so each position gets a millisecond of its own.
        self._first_ms = int(time.time() * 1000) - size
        self._written: dict[str, int] = {}
        self._spans: list[Span] = []
        self._waiting = 0  # their bytes

    def add(self, work: Work, assessments: Sequence[Any] = ()) -> str:
        """Write a work. One that already has a trace is written as a copy that points back to it."""
        trace_id, at_ms = f"tr-{uuid.uuid4().hex}", self._first_ms + len(self._written)
        inputs = json.dumps(dict(work.inputs), ensure_ascii=False)
        size = len(inputs.encode(errors="replace")) + len(work.text.encode(errors="replace"))
        metadata = {
            "mlflow.sourceRun": self.run.id,
            "mlflow.trace_schema.version": "3",
            "sanso.format": str(FORMAT),
            "sanso.work_id": work.id,
            "sanso.title": work.title,
            "sanso.original": work.trace_id,
            "sanso.reference": "true" if work.reference else "",
            KINDS_KEY: json.dumps(dict(work.kinds), ensure_ascii=False) if work.kinds else "",
            SIZE: str(size),
        }
        prompts = "" if work.reference else prompt_tags(self.run.prompts).get(PROMPTS_TAG, "")
        tags = {"mlflow.traceName": work.label[:200] or "work", PROMPTS_TAG: prompts}
        # Inputs can hold a context value, but cannot say that a person cleared it.
        if cleared := {name: value for name, value in work.corrections.items() if not value}:
            tags[CORRECTIONS_TAG] = json.dumps(cleared, ensure_ascii=False)
        for assessment in assessments:
            assessment.trace_id = trace_id
        info = TraceInfo(
            trace_id=trace_id,
            trace_location=TraceLocation.from_experiment_id(self.run.experiment_id),
            request_time=at_ms,
            execution_duration=0,
            state=TraceState.OK,
            request_preview=inputs[:_PREVIEW],
            response_preview=work.text[:_PREVIEW],
            trace_metadata={key: value for key, value in metadata.items() if value},
            tags={key: value for key, value in tags.items() if value},
            assessments=list(assessments),
        )
        reads(private.send_trace)(self.store, info)
        self._written[trace_id] = len(assessments)
        self._spans.append(_span(trace_id, at_ms, tags["mlflow.traceName"], inputs, work.text))
        self._waiting += size
        if len(self._spans) >= _SPAN_BATCH or self._waiting > _SPAN_BYTES:
            reads(lambda _store: self._flush())(self.store)
        return trace_id

    def link(self, trace_ids: Sequence[str]) -> None:
        """Make existing traces part of this run too, without copying them."""
        link_to_run(self.store, self.run, trace_ids)
        self._written |= dict.fromkeys(trace_ids, 0)

    def _flush(self) -> None:
        if self._spans:
            private.send_spans(self.store, self.run.experiment_id, self._spans)
            self._spans, self._waiting = [], 0

    def finish(self, name: str) -> None:
        self._flush()
        stored = {
            info.trace_id: len(info.assessments)
            for page in trace_infos(self.store, self.run)
            for info in page
            if SPANS_LOCATION in info.tags
        }
        if short := sum(stored.get(trace_id, -1) < count for trace_id, count in self._written.items()):
            raise SansoError(_("MLflow did not keep {n} of the traces whole. Run this again.", n=short))
        notes = self.notes | {"works": len(self._written)}
        self.run = finish_run(self.store, self.run, name, notes, self.metrics)


@contextmanager
def new_run(
    store: Store,
    experiment_id: str,
    name: str,
    size: int,
    notes: Notes,
    prompts: Sequence[str] = (),
    params: Mapping[str, str] | None = None,
) -> Iterator[RunWriter]:
    """A run that says "[incomplete]" in its name, in MLflow's UI too, until all of it has been counted."""
    writer = RunWriter(store, begin_run(store, experiment_id, name, notes, prompts, params), size)
    try:
        yield writer
        reads(lambda _store: writer.finish(name))(store)
    except BaseException as error:
        status = RunStatus.KILLED if isinstance(error, Cancelled | KeyboardInterrupt) else RunStatus.FAILED
        with suppress(Exception):  # MLflow itself may be what failed
            private.end_run(store, writer.run.id, status, int(time.time() * 1000))
        raise


def write_works(
    store: Store,
    experiment_id: str,
    name: str,
    works: Sequence[Work],
    prompts: Sequence[str] = (),
    notes: Notes | None = None,
    progress: Progress | None = None,
) -> Run:
    progress = progress or Progress()
    progress.to_save = len(works)
    kind: RunKind = "references" if all(work.reference for work in works) else "works"
    with new_run(
        store, experiment_id, name, len(works), {"kind": kind, **(notes or Notes())}, prompts
    ) as writer:
        for work in works:
            progress.raise_if_cancelled()
            writer.add(work)
            progress.saved += 1
    return writer.run


@writes
def begin_run(
    store: Store,
    experiment_id: str,
    name: str,
    notes: Notes,
    prompts: Sequence[str] = (),
    params: Mapping[str, str] | None = None,
) -> Run:
    if not name.strip():
        raise SansoError(_("The run needs a name."))
    tags = note_tags(notes) | prompt_tags(prompts)
    run_id = store.client.create_run(
        experiment_id, tags=tags, run_name=INCOMPLETE + _fitted(name)
    ).info.run_id
    if params:
        store.client.log_batch(run_id, params=[Param(*param) for param in params.items()], synchronous=True)
    return get_run(store, run_id)


@writes
def finish_run(store: Store, run: Run, name: str, notes: Notes, metrics: Mapping[str, float]) -> Run:
    """Call a run whole. `notes` must say how many works were counted."""
    now = int(time.time() * 1000)
    store.client.log_batch(
        run.id,
        metrics=[Metric(key, value, now, 0) for key, value in metrics.items()],
        tags=[RunTag(*tag) for tag in note_tags(notes).items()],
        synchronous=True,
    )
    private.end_run(store, run.id, RunStatus.FINISHED, now, _fitted(name))
    return get_run(store, run.id)


def link_to_run(store: Store, run: Run, trace_ids: Sequence[str], progress: Progress | None = None) -> None:
    progress = progress or Progress()
    for batch in batches(trace_ids, _LINK_BATCH):
        progress.raise_if_cancelled()
        reads(_link)(store, run, batch)
        progress.saved += len(batch)


def _fitted(name: str) -> str:
    return name.strip()[:230]


def _link(store: Store, run: Run, trace_ids: Sequence[str]) -> None:
    store.client.link_traces_to_run(list(trace_ids), run.id)


def _span(trace_id: str, at_ms: int, name: str, inputs: str, text: str) -> Span:
    return Span.from_dict({
        "trace_id": trace_id,
        "span_id": uuid.uuid4().hex[:16],
        "parent_span_id": None,
        "name": name,
        "start_time_unix_nano": at_ms * 1_000_000,
        "end_time_unix_nano": at_ms * 1_000_000,
        "status": {"code": "OK"},
        "attributes": {
            "mlflow.traceRequestId": json.dumps(trace_id),
            "mlflow.spanType": '"UNKNOWN"',
            "mlflow.spanInputs": inputs,
            "mlflow.spanOutputs": json.dumps(text, ensure_ascii=False),
        },
    })  # fmt: skip

"""What Sanso reads of a trace, under MLflow's names."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

SESSION = "mlflow.trace.session"
SIZE = "mlflow.trace.sizeBytes"
SPANS_LOCATION = "mlflow.trace.spansLocation"
_UNKNOWN_SIZE = 4_000_000
"""OpenTelemetry's traces do not say how large they are, so they count as large."""
_OLD_COPY_SIZE = 20_000
_CHUNK_EVENT = "mlflow.chunk.item.0"


class Assessment(NamedTuple):
    assessment_id: str
    name: str
    kind: str
    """`feedback`, `expectation` or `issue`."""
    value: Any
    error: str | None
    """None if it did not fail. A failure's message may be empty."""
    rationale: str
    source_type: str
    source_id: str
    metadata: dict[str, str]
    overrides: str | None
    valid: bool
    create_time_ms: int
    last_update_time_ms: int

    @property
    def is_human(self) -> bool:
        return self.source_type == "HUMAN"


def assessment_of(feedback: Any) -> Assessment:
    """From the `Feedback` of MLflow's own client."""
    error = feedback.feedback.error
    return Assessment(
        assessment_id=feedback.assessment_id,
        name=feedback.name,
        kind="feedback",
        value=feedback.feedback.value,
        error=error.error_message or "" if error else None,
        rationale=feedback.rationale or "",
        source_type=feedback.source.source_type,
        source_id=feedback.source.source_id or "",
        metadata=feedback.metadata or {},
        overrides=feedback.overrides,
        valid=feedback.valid is not False,
        create_time_ms=feedback.create_time_ms,
        last_update_time_ms=feedback.last_update_time_ms,
    )


class Record(NamedTuple):
    """A trace without its spans."""

    trace_id: str
    state: str
    time_ms: int
    request_preview: str
    tags: dict[str, str]
    trace_metadata: dict[str, str]
    assessments: list[Assessment]

    @property
    def session(self) -> str:
        return self.trace_metadata.get(SESSION, "")

    @property
    def is_a_copy(self) -> bool:
        """Sanso wrote it."""
        return "sanso.format" in self.trace_metadata

    @property
    def size(self) -> int:
        """In bytes, with its spans."""
        known = self.trace_metadata.get(SIZE, "")
        return int(known) if known.isdecimal() else _OLD_COPY_SIZE if self.is_a_copy else _UNKNOWN_SIZE

    @property
    def is_a_scorers(self) -> bool:
        """A scorer's own call is not what the application said."""
        return "mlflow.trace.sourceScorer" in self.tags

    @property
    def has_spans_in_database(self) -> bool:
        return self.tags.get(SPANS_LOCATION) == "TRACKING_STORE"


@dataclass(frozen=True, eq=False)
class Span:
    """Most spans are never looked into, so their content is decoded only on demand."""

    id: str
    parent: str
    """Empty for the root."""
    type: str
    start: int
    end: int
    load: Callable[[], dict[str, Any]]
    """Gives all of it, as MLflow's JSON for a span."""

    @cached_property
    def _data(self) -> dict[str, Any]:
        return self.load()

    @property
    def name(self) -> str:
        return str(self._data.get("name") or "")

    @cached_property
    def inputs(self) -> Any:
        return attribute(self._data, "mlflow.spanInputs")

    @cached_property
    def outputs(self) -> Any:
        return attribute(self._data, "mlflow.spanOutputs")

    @property
    def streamed(self) -> bool:
        return any(event.get("name") == _CHUNK_EVENT for event in self._data.get("events") or ())

    @property
    def error(self) -> str | None:
        """None if it did not fail."""
        status = self._data.get("status") or {}
        return status.get("message") or "" if str(status.get("code")).endswith("ERROR") else None


def by_size(traces: Iterable[Record], count: int, size: int) -> Iterator[list[Record]]:
    """Batches of at most `count` traces and `size` bytes. A larger trace goes alone."""
    batch: list[Record] = []
    filled = 0
    for trace in traces:
        if batch and (len(batch) == count or filled + trace.size > size):
            yield batch
            batch, filled = [], 0
        batch.append(trace)
        filled += trace.size
    if batch:
        yield batch


def spans_from(spans: list[dict[str, Any]]) -> list[Span]:
    """From MLflow's JSON, in the order in which they began."""
    found = (
        Span(
            id=data["span_id"],
            parent=data.get("parent_span_id") or "",
            type=str(attribute(data, "mlflow.spanType")),
            start=int(data["start_time_unix_nano"]),
            end=int(data.get("end_time_unix_nano") or 0),
            load=data.copy,
        )
        for data in spans
    )
    return sorted(found, key=lambda span: span.start)


def attribute(data: dict[str, Any], name: str) -> Any:
    text = data["attributes"].get(name)
    try:
        return json.loads(text) if isinstance(text, str) else text
    except ValueError:  # OpenTelemetry's own attributes need not be JSON
        return text

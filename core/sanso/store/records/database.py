"""Traces straight from the tables of a database store. It only reads: every write goes through MLflow."""

import json
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from sqlalchemy import exists, select

from sanso.domain.runs import Run
from sanso.store import private
from sanso.store.connection import Store, batches
from sanso.store.records.files import spans_in_files
from sanso.store.records.model import SESSION, Assessment, Record, Span, by_size

_PAGE = 500
_BYTES = 20_000_000
_TRACES, _TAGS, _METADATA, _ASSESSMENTS, _SPANS, _LINKS = private.trace_tables()
_HEADS = select(
    _TRACES.request_id, _TRACES.status, _TRACES.timestamp_ms, _TRACES.request_preview, _TRACES.session_id
)
_SPAN_ROWS = select(
    *_SPANS[
        "trace_id",
        "span_id",
        "parent_span_id",
        "type",
        "start_time_unix_nano",
        "end_time_unix_nano",
        "content",
    ]
)
_BY_PEOPLE = _ASSESSMENTS.source_type == "HUMAN"
_SAID = select(
    *_ASSESSMENTS[
        "trace_id", "assessment_id", "name", "assessment_type", "value", "error", "rationale",
        "source_type", "source_id", "assessment_metadata", "overrides", "valid",
        "created_timestamp", "last_updated_timestamp",
    ]
)  # fmt: skip


class DatabaseReader:
    def __init__(self, store: Store) -> None:
        self._store = store

    def in_run(self, run: Run, people_only: bool = False, first: int | None = None) -> Iterator[list[Record]]:
        own = exists().where(
            _METADATA.request_id == _TRACES.request_id,
            _METADATA.key == "mlflow.sourceRun",
            _METADATA.value == run.id,
        )
        linked = select(_LINKS.source_id).where(
            _LINKS.destination_type == "run", _LINKS.destination_id == run.id, _LINKS.source_type == "trace"
        )
        query = _HEADS.where(
            _TRACES.experiment_id == int(run.experiment_id), own | _TRACES.request_id.in_(linked)
        )
        heads = self._rows(query.order_by(_TRACES.timestamp_ms, _TRACES.request_id).limit(first))
        for page in batches(heads, _PAGE):
            yield self._records(page, people_only)

    def by_id(self, trace_ids: Sequence[str]) -> list[Record]:
        found = (self._rows(_HEADS.where(_TRACES.request_id.in_(ids))) for ids in batches(trace_ids, _PAGE))
        return [record for heads in found for record in self._records(heads)]

    def in_sessions(self, experiment_id: str, sessions: Sequence[str]) -> list[Record]:
        query = _HEADS.where(_TRACES.experiment_id == int(experiment_id))
        heads = [
            head
            for ids in batches(sessions, _PAGE)
            for head in self._rows(query.where(_TRACES.session_id.in_(ids)))
        ]
        return [record for page in batches(heads, _PAGE) for record in self._records(page)]

    def spans(self, traces: Sequence[Record]) -> Iterator[tuple[str, list[Span]]]:
        for batch in by_size([trace for trace in traces if trace.has_spans_in_database], _PAGE, _BYTES):
            found: dict[str, list[Span]] = {trace.trace_id: [] for trace in batch}
            for trace_id, *columns in self._rows(_SPAN_ROWS.where(_SPANS.trace_id.in_(found))):
                if columns[-1]:  # emptied when the trace is archived
                    found[trace_id].append(_span(*columns))
            for trace_id, spans in found.items():
                yield trace_id, sorted(spans, key=lambda span: span.start)
        yield from spans_in_files(self._store, [trace for trace in traces if not trace.has_spans_in_database])

    def _records(self, heads: Sequence[Any], people_only: bool = False) -> list[Record]:
        records = {
            key: Record(key, state, time_ms, preview or "", {}, {SESSION: session} if session else {}, [])
            for key, state, time_ms, preview, session in heads
        }
        said = _SAID.where(_ASSESSMENTS.trace_id.in_(records))
        for key, *columns in self._rows(said.where(_BY_PEOPLE) if people_only else said):
            records[key].assessments.append(_assessment(*columns))
        if people_only:
            records = {key: record for key, record in records.items() if record.assessments}
        for key, name, value in self._pairs(_TAGS, records):
            records[key].tags[name] = value
        for key, name, value in self._pairs(_METADATA, records):
            records[key].trace_metadata[name] = value
        return list(records.values())

    def _pairs(self, table: Any, records: dict[str, Record]) -> list[Any]:
        return self._rows(
            select(table.request_id, table.key, table.value).where(table.request_id.in_(records))
        )

    def _rows(self, query: Any) -> list[Any]:
        return private.rows(self._store, query)


def _span(
    span_id: str, parent: str | None, kind: str | None, start: int, end: int | None, content: str
) -> Span:
    return Span(span_id, parent or "", kind or "", start, end or 0, partial(json.loads, content))


def _assessment(*columns: Any) -> Assessment:
    key, name, kind, value, error, rationale, source_type, source_id, metadata, overrides, valid, *times = (
        columns
    )
    return Assessment(
        key,
        name,
        kind,
        json.loads(value),
        error and (json.loads(error).get("error_message") or ""),
        rationale or "",
        source_type,
        source_id or "",
        json.loads(metadata) if metadata else {},
        overrides,
        valid,
        *times,
    )

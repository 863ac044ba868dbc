"""Traces from the JSON of MLflow's REST API, without the detour through protobuf."""

import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any

from sanso.domain.runs import Run
from sanso.store import private
from sanso.store.connection import Store, batches, in_parallel
from sanso.store.records.files import spans_in_files
from sanso.store.records.model import SESSION, Assessment, Record, Span, by_size, spans_from

_PAGE = 250
_BATCH = 50  # the ids go into a URL
_BYTES = 2_000_000  # a server takes ten times that to answer
_READ = ("mlflow.spanType", "mlflow.spanInputs", "mlflow.spanOutputs")
_VALUED = ("feedback", "expectation")


class ServerReader:
    def __init__(self, store: Store) -> None:
        self._store = store

    def in_run(self, run: Run, people_only: bool = False, first: int | None = None) -> Iterator[list[Record]]:
        return self._search(run.experiment_id, f"attribute.run_id = '{run.id}'", first)

    def by_id(self, trace_ids: Sequence[str]) -> list[Record]:
        pages = in_parallel(
            lambda ids: self._call("POST", "batchGetInfos", json={"trace_ids": list(ids)}),
            batches(trace_ids, _BATCH),
        )
        return [_record(info) for page in pages for info in page.get("trace_infos", ())]

    def in_sessions(self, experiment_id: str, sessions: Sequence[str]) -> list[Record]:
        def search(some: Sequence[str]) -> list[Record]:
            # A filter has no IN for this, and no way to quote. So it matches more, and the rest is dropped.
            pattern = "|".join(re.sub(r"[^A-Za-z0-9_-]", ".", session) for session in some)
            pages = self._search(experiment_id, f"metadata.`{SESSION}` RLIKE '^({pattern})$'")
            return [record for page in pages for record in page if record.session in some]

        return [record for found in in_parallel(search, batches(sessions, _BATCH)) for record in found]

    def spans(self, traces: Sequence[Record]) -> Iterator[tuple[str, list[Span]]]:
        stored = by_size((trace for trace in traces if trace.has_spans_in_database), _BATCH, _BYTES)
        for found in in_parallel(self._spans, stored):
            yield from found.items()
        yield from spans_in_files(self._store, [trace for trace in traces if not trace.has_spans_in_database])

    def _spans(self, batch: Sequence[Record]) -> dict[str, list[Span]]:
        ids = [trace.trace_id for trace in batch]
        answer = self._call("GET", "batchGet", params={"trace_ids": ids})
        found = {
            trace["trace_info"]["trace_id"]: trace.get("spans", ()) for trace in answer.get("traces", ())
        }
        return {key: spans_from(list(map(_span, found.get(key, ())))) for key in ids}

    def _search(self, experiment_id: str, wanted: str, first: int | None = None) -> Iterator[list[Record]]:
        search = {
            "locations": [
                {"type": "MLFLOW_EXPERIMENT", "mlflow_experiment": {"experiment_id": experiment_id}}
            ],
            "filter": wanted,
            "order_by": ["timestamp_ms ASC"],
            "max_results": first or _PAGE,
        }
        with ThreadPoolExecutor(1) as pool:
            coming = pool.submit(self._call, "POST", "search", json=search)
            while True:
                page = coming.result()
                if token := not first and page.get("next_page_token"):  # it arrives while this one is used
                    coming = pool.submit(self._call, "POST", "search", json=search | {"page_token": token})
                yield list(map(_record, page.get("traces", ())))
                if not token:
                    return

    def _call(self, method: str, name: str, **request: Any) -> Any:
        return private.traces_api(self._store, method, name, **request)


def _record(info: dict[str, Any]) -> Record:
    return Record(
        info["trace_id"],
        info.get("state", ""),
        _milliseconds(info["request_time"]),
        info.get("request_preview", ""),
        info.get("tags", {}),
        info.get("trace_metadata", {}),
        list(map(_assessment, info.get("assessments", ()))),
    )


def _assessment(said: dict[str, Any]) -> Assessment:
    kind = next((kind for kind in _VALUED if kind in said), "issue")
    content, source = said[kind], said.get("source", {})
    return Assessment(
        said["assessment_id"],
        said["assessment_name"],
        kind,
        private.assessed_value(kind, content) if kind in _VALUED else content,
        content["error"].get("error_message", "") if "error" in content else None,
        said.get("rationale", ""),
        source.get("source_type", ""),
        source.get("source_id", ""),
        said.get("metadata", {}),
        said.get("overrides"),
        said.get("valid", True),
        _milliseconds(said["create_time"]),
        _milliseconds(said["last_update_time"]),
    )


def _milliseconds(moment: str) -> int:
    return round(datetime.fromisoformat(moment).timestamp() * 1000)


def _span(data: dict[str, Any]) -> dict[str, Any]:
    """From OpenTelemetry's JSON to MLflow's."""
    values = {pair["key"]: pair.get("value", {}) for pair in data.get("attributes", ())}
    return data | {"attributes": {key: json.dumps(_value(values[key])) for key in _READ if key in values}}


def _value(value: dict[str, Any]) -> Any:
    match value:
        case {"kvlist_value": pairs}:
            return {pair.get("key", ""): _value(pair.get("value", {})) for pair in pairs.get("values", ())}
        case {"array_value": items}:
            return list(map(_value, items.get("values", ())))
        case {"int_value": number}:
            return int(number)
    return next(iter(value.values()), None)

"""Traces from the JSON of MLflow's REST API, without the detour through protobuf."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from typing import Any

from mlflow.entities import Span
from mlflow.entities.assessment import ExpectationValue, FeedbackValue
from mlflow.utils.proto_json_utils import parse_dict
from mlflow.utils.rest_utils import http_request, verify_rest_response
from opentelemetry.proto.trace.v1.trace_pb2 import Span as ProtoSpan

from sanso.domain.runs import Run
from sanso.store.connection import AT_ONCE, Store, batches
from sanso.store.records.model import Assessment, Record

_PAGE = 250
_BATCH = 50  # the ids go into a URL
_VALUES: dict[str, Any] = {"feedback": FeedbackValue, "expectation": ExpectationValue}


class ServerReader:
    def __init__(self, store: Store) -> None:
        self._backend = store.tracing.store

    def in_run(self, run: Run, people_only: bool = False, first: int | None = None) -> Iterator[list[Record]]:
        search = {
            "locations": [
                {"type": "MLFLOW_EXPERIMENT", "mlflow_experiment": {"experiment_id": run.experiment_id}}
            ],
            "filter": f"attribute.run_id = '{run.id}'",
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

    def by_id(self, trace_ids: Sequence[str]) -> list[Record]:
        pages = _in_batches(trace_ids, lambda ids: self._call("POST", "batchGetInfos", json=ids))
        return [_record(info) for page in pages for info in page.get("trace_infos", ())]

    def root_spans(self, trace_ids: Sequence[str]) -> dict[str, Any]:
        pages = _in_batches(trace_ids, lambda ids: self._call("GET", "batchGet", params=ids))
        return {
            trace["trace_info"]["trace_id"]: _span(root)
            for page in pages
            for trace in page.get("traces", ())
            if (
                root := next(
                    (span for span in trace.get("spans", ()) if not span.get("parent_span_id")), None
                )
            )
        }

    def _call(self, method: str, name: str, **request: Any) -> Any:
        path = f"/api/3.0/mlflow/traces/{name}"
        response = http_request(
            self._backend.get_host_creds(), path, method, raise_on_status=False, **request
        )
        return verify_rest_response(response, path).json()


def _in_batches(trace_ids: Sequence[str], call: Callable[[dict[str, Any]], Any]) -> Iterator[Any]:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        yield from pool.map(call, ({"trace_ids": list(ids)} for ids in batches(trace_ids, _BATCH)))


def _record(info: dict[str, Any]) -> Record:
    return Record(
        info["trace_id"],
        info.get("state", ""),
        info.get("request_preview", ""),
        info.get("tags", {}),
        info.get("trace_metadata", {}),
        list(map(_assessment, info.get("assessments", ()))),
    )


def _assessment(said: dict[str, Any]) -> Assessment:
    kind = next((kind for kind in _VALUES if kind in said), "issue")
    content, source = said[kind], said.get("source", {})
    return Assessment(
        said["assessment_id"],
        said["assessment_name"],
        kind,
        _VALUES[kind].from_dictionary(content).value if kind in _VALUES else content,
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


def _span(data: dict[str, Any]) -> Span:
    parse_dict(data, proto := ProtoSpan())
    return Span.from_otel_proto(proto)

"""Every use of what MLflow does not promise to keep. Check each of them before allowing a newer MLflow.

Its public calls use the process-wide store, write in the background, or have no form for many traces at once.
`records/database.py` and `records/server.py` also know the columns and the JSON that arrive through here.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from mlflow.entities.assessment import ExpectationValue, FeedbackValue
from mlflow.tracing.client import TracingClient
from mlflow.utils import rest_utils, workspace_utils
from mlflow.utils.credentials import get_default_host_creds
from mlflow.utils.workspace_context import get_request_workspace

if TYPE_CHECKING:
    from sanso.store.connection import Store

WORKSPACE_HEADER: str = workspace_utils.WORKSPACE_HEADER_NAME


# Connecting


def tracing_client(uri: str) -> Any:
    return TracingClient(uri)


def is_database(store: "Store") -> bool:
    return hasattr(store.tracing.store, "ManagedSessionMaker")


def is_rest_api(store: "Store") -> bool:
    return hasattr(store.tracing.store, "get_host_creds")


def credentials(uri: str) -> Any:
    """The password, token and certificates that MLflow's client would use there."""
    return get_default_host_creds(uri)


def headers_and_auth(uri: str, path: str) -> tuple[dict[str, str], Any]:
    headers, auth = rest_utils._resolve_http_request_headers_and_auth(credentials(uri), path)
    return headers, auth


def in_default_workspace() -> bool:
    return get_request_workspace() in (None, workspace_utils.DEFAULT_WORKSPACE_NAME)


def get_once(uri: str, path: str) -> Any:
    """MLflow's own retries would take minutes to report a wrong address."""
    return rest_utils.http_request(credentials(uri), path, "GET", max_retries=0, timeout=5)


def gateway_endpoints(store: "Store") -> list[Any]:
    return list(store.tracing.store.list_gateway_endpoints())


# A database. SQLAlchemy takes a second to import, and a server needs none of it.


def latest_schema() -> str:
    from mlflow.store.db.utils import _get_latest_schema_revision

    return str(_get_latest_schema_revision())


def create_or_upgrade_tables(engine: Any) -> None:
    from mlflow.store.db.utils import _initialize_tables

    _initialize_tables(engine)


def trace_tables() -> list[Any]:
    """The columns of traces, their tags, metadata, assessments, spans and links to runs."""
    from mlflow.store.tracking.dbmodels import models

    tables = (
        models.SqlTraceInfo,
        models.SqlTraceTag,
        models.SqlTraceMetadata,
        models.SqlAssessments,
        models.SqlSpan,
        models.SqlEntityAssociation,
    )
    return [table.__table__.c for table in tables]


def rows(store: "Store", query: Any) -> list[Any]:
    with store.tracing.store.ManagedSessionMaker() as session:
        return list(session.connection().execute(query).all())


# Reading traces


def traces_api(store: "Store", method: str, name: str, **request: Any) -> Any:
    path, host = f"/api/3.0/mlflow/traces/{name}", store.tracing.store.get_host_creds()
    response = rest_utils.http_request(host, path, method, raise_on_status=False, **request)
    return rest_utils.verify_rest_response(response, path).json()


def assessed_value(kind: str, content: dict[str, Any]) -> Any:
    """From the JSON of a `feedback` or an `expectation`."""
    holder: Any = FeedbackValue if kind == "feedback" else ExpectationValue
    return holder.from_dictionary(content).value


def whole_trace(store: "Store", trace_id: str) -> Any:
    return store.tracing.get_trace(trace_id)


def trace_info(store: "Store", trace_id: str) -> Any:
    return store.tracing.get_trace_info(trace_id)


def trace_infos(store: "Store", trace_ids: Sequence[str]) -> list[Any]:
    return list(store.tracing.store.batch_get_trace_infos(trace_ids))


def count_traces(store: "Store", experiment_id: str, first: str, second: str) -> tuple[int, int]:
    """For each of two filters. No other call counts a run's linked traces as well as its own."""
    found = store.tracing.calculate_trace_filter_correlation([experiment_id], first, second)
    return found.filter1_count, found.filter2_count


def dataset_records(store: "Store", dataset_id: str) -> list[Any]:
    return list(store.tracing.store._load_dataset_records(dataset_id, max_results=None)[0])


# Writing


def send_trace(store: "Store", info: Any) -> None:
    """With its assessments. Sending a trace again merges them in."""
    store.tracing.start_trace(info)


def send_spans(store: "Store", experiment_id: str, spans: list[Any]) -> None:
    store.tracing.log_spans(experiment_id, spans)


def set_trace_tag(store: "Store", trace_id: str, name: str, value: str) -> None:
    store.tracing.set_trace_tag(trace_id, name, value)


def add_assessment(store: "Store", assessment: Any) -> str:
    return str(store.tracing.store.create_assessment(assessment).assessment_id)


def delete_assessment(store: "Store", trace_id: str, assessment_id: str) -> None:
    store.tracing.delete_assessment(trace_id, assessment_id)


def end_run(store: "Store", run_id: str, status: int, at_ms: int, name: str | None = None) -> None:
    """Its status and its name in one step."""
    store.tracing.store.update_run_info(run_id, status, at_ms, name)


# MLflow's own judges


def registered_scorers(store: "Store", experiment_id: str) -> dict[str, str]:
    """Each scorer's latest version, as JSON."""
    found = store.tracing.store.list_scorers(experiment_id)
    return {scorer.scorer_name: scorer._serialized_scorer for scorer in found}


def register_scorer(store: "Store", experiment_id: str, name: str, serialized: str) -> None:
    store.tracing.store.register_scorer(experiment_id, name, serialized)


def judge_prompt(judge: Any, inputs: Any, outputs: Any) -> tuple[str, str, dict[str, Any]]:
    """The system message, user message and reply schema that one of `make_judge`'s judges would send."""
    from mlflow.genai.utils.message_utils import pydantic_to_response_format

    response_format = pydantic_to_response_format(judge._create_response_format_model())
    return (
        judge._build_system_message(is_trace_based=False),
        judge._build_user_message(inputs, outputs, None, None),
        response_format["json_schema"]["schema"],
    )


def judged_fields(trace: Any) -> tuple[Any, Any]:
    from mlflow.genai.utils.trace_utils import resolve_inputs_from_trace, resolve_outputs_from_trace

    return resolve_inputs_from_trace(None, trace), resolve_outputs_from_trace(None, trace)

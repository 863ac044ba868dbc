"""Every use of what MLflow does not promise to keep. Check each of them before allowing a newer MLflow."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sanso.store.connection import Store


def registered_scorers(store: "Store", experiment_id: str) -> dict[str, str]:
    """Each scorer's latest version, as JSON. The public calls use the process-wide store."""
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


def dataset_records(store: "Store", dataset_id: str) -> list[Any]:
    """A dataset's own `records` would read from the process-wide store."""
    return list(store.tracing.store._load_dataset_records(dataset_id, max_results=None)[0])

"""Spans that are kept in an artifact store or an archive, and not in MLflow's database."""

from collections.abc import Iterator, Sequence

from mlflow.exceptions import MlflowException

from sanso.store import private
from sanso.store.connection import Store, in_parallel
from sanso.store.records.model import Record, Span, spans_from

# MLflow calls it a bad request when a trace's file is missing or damaged.
_GONE = ("NOT_FOUND", "RESOURCE_DOES_NOT_EXIST", "BAD_REQUEST")


def spans_in_files(store: Store, traces: Sequence[Record]) -> Iterator[tuple[str, list[Span]]]:
    def download(trace: Record) -> tuple[str, list[Span]]:
        try:
            spans = private.whole_trace(store, trace.trace_id).data.spans
        except MlflowException as error:
            if error.error_code not in _GONE:
                raise
            spans = []
        return trace.trace_id, spans_from([span.to_dict() for span in spans])

    return in_parallel(download, traces)

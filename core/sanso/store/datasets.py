"""The expectations that an experiment's evaluation datasets hold for its traces."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from mlflow.exceptions import MlflowException

from sanso.domain.works import as_text
from sanso.store import private, shapes
from sanso.store.connection import Store, pages


class Expectations:
    def __init__(self, store: Store, experiment_id: str) -> None:
        self._store, self._experiment_id = store, experiment_id

    def of(self, trace_id: str, request: Mapping[str, Any]) -> dict[str, Any]:
        """Of the record that was made from this trace, or else of those with its inputs, if they agree."""
        if not self._by_key:
            return {}
        first, *others = self._by_key.get(trace_id) or self._by_key.get(as_text(dict(request))) or [{}]
        return {
            name: value for name, value in first.items() if all(o.get(name, value) == value for o in others)
        }

    @cached_property
    def _by_key(self) -> dict[str, list[dict[str, Any]]]:
        found: dict[str, list[dict[str, Any]]] = {}
        for record in self._records():
            keys = [record.source_id, as_text(shapes.inputs_of(record.inputs))] if record.expectations else []
            for key in filter(None, keys):
                found.setdefault(key, []).append(dict(record.expectations))
        return found

    def _records(self) -> Iterator[Any]:
        try:
            # MLflow lists only the last week's unless it is given a filter.
            for page in pages(self._store.client.search_datasets, [self._experiment_id], "created_time > 0"):
                for dataset in page:
                    yield from private.dataset_records(self._store, dataset.dataset_id)
        except MlflowException as error:
            if error.error_code != "PERMISSION_DENIED":  # someone may read traces, and no datasets
                raise

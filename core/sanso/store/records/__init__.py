"""Reading many traces at once. MLflow's client parses every assessment twice, and slowly."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from sanso.domain.runs import Run
from sanso.store.connection import Store
from sanso.store.records.model import Assessment, Record

__all__ = ["Assessment", "Record", "reader"]


class Reader(Protocol):
    def in_run(self, run: Run, people_only: bool = False, first: int | None = None) -> Iterator[list[Record]]:
        """A run's own and linked traces, oldest first, in pages.

        With `people_only`, traces and assessments that hold nothing by a person may be left out.
        """

    def by_id(self, trace_ids: Sequence[str]) -> list[Record]:
        """Those that still exist."""

    def root_spans(self, trace_ids: Sequence[str]) -> dict[str, Any]:
        """By trace id, for traces whose spans are in the tracking store. An unfinished trace has none."""


def reader(store: Store) -> Reader:
    if store.is_database:
        from sanso.store.records.database import DatabaseReader  # a server needs none of SQLAlchemy

        return DatabaseReader(store)
    from sanso.store.records.server import ServerReader

    return ServerReader(store)

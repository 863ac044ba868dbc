"""Reading many traces at once. MLflow's client parses every assessment twice, and slowly."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from sanso.domain.runs import Run
from sanso.store.connection import Store
from sanso.store.records.model import Assessment, Record, Span

__all__ = ["Assessment", "Record", "Span", "reader"]


class Reader(Protocol):
    def in_run(self, run: Run, people_only: bool = False, first: int | None = None) -> Iterator[list[Record]]:
        """A run's own and linked traces, oldest first, in pages.

        With `people_only`, traces and assessments that hold nothing by a person may be left out.
        """

    def by_id(self, trace_ids: Sequence[str]) -> list[Record]:
        """Those that still exist."""

    def in_sessions(self, experiment_id: str, sessions: Sequence[str]) -> list[Record]:
        """Every trace of these sessions. Their assessments may be left out."""

    def spans(self, traces: Sequence[Record]) -> Iterator[tuple[str, list[Span]]]:
        """Each trace's id and spans, which are none if their data is gone. Only a few are held at a time."""


def reader(store: Store) -> Reader:
    if store.is_database:
        from sanso.store.records.database import DatabaseReader  # a server needs none of SQLAlchemy

        return DatabaseReader(store)
    from sanso.store.records.server import ServerReader

    return ServerReader(store)

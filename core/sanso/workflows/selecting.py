"""Making a run of traces that an application logged outside any run."""

from sanso.base.progress import Progress
from sanso.domain.runs import Run
from sanso.domain.selection import Selection
from sanso.store import Store
from sanso.store.selections import experiment_id_of, link_traces, list_traces, newest_trace

__all__ = ["link_traces", "list_traces", "newest_trace", "select_traces"]


def select_traces(store: Store, experiment: str, name: str, selection: Selection, progress: Progress) -> Run:
    experiment_id = experiment_id_of(store, experiment)
    traces = selection.drawn(selection.matching(list_traces(store, experiment_id, selection.period)))
    return link_traces(store, experiment_id, name, traces, selection, progress)

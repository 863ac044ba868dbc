"""Finding and reading what a store holds, for the pages and the command line."""

from sanso.domain.evaluation import Evaluation
from sanso.store import Store, connect
from sanso.store.connection import NotFound, typed_uri
from sanso.store.evaluations import judge_of, read_evaluation
from sanso.store.frozen import frozen_names, load_frozen
from sanso.store.runs import (
    count_traces,
    ensure_experiment,
    first_trace_prompts,
    get_run,
    list_experiments,
    list_reference_runs,
    list_runs,
    run_id_in,
)
from sanso.store.traces import RunContents, read_works

__all__ = [
    "NotFound",
    "RunContents",
    "Store",
    "connect",
    "count_traces",
    "ensure_experiment",
    "first_trace_prompts",
    "frozen_names",
    "get_run",
    "judge_of",
    "list_experiments",
    "list_reference_runs",
    "list_runs",
    "load_frozen",
    "open_evaluation",
    "read_evaluation",
    "read_works",
    "run_id_in",
    "typed_uri",
]


def open_evaluation(store: Store, id_or_url: str) -> Evaluation:
    return read_evaluation(store, get_run(store, id_or_url))

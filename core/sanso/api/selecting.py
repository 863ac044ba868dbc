"""Making a run of an application's traces."""

from collections.abc import Mapping
from datetime import date

from sanso.domain.runs import Run
from sanso.domain.selection import Selection, period_of
from sanso.store import connect
from sanso.store.selections import experiment_id_of, link_traces, list_traces
from sanso.workflows.progress_bar import with_progress_bar


def select(
    experiment: str,
    *,
    name: str,
    since: str | date | None = None,
    until: str | date | None = None,
    tags: Mapping[str, str] | None = None,
    prompt: str | None = None,
    sample: int | None = None,
    seed: int = 0,
    tracking_uri: str | None = None,
) -> Run:
    """Link an experiment's matching traces to a new run. Dates are whole days in UTC, both included.

    Args:
        experiment: The experiment's name.
        name: The new run's name.
        since: The first day, or an ISO time.
        until: The last day, or an ISO time.
        tags: Tags that a trace must have.
        prompt: The linked prompt, as `NAME@VERSION` or `NAME`.
        sample: How many of the matching traces to draw.
        seed: The same seed draws the same sample.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    selection = Selection(period_of(since, until), tags or {}, prompt, sample, seed)
    store = connect(tracking_uri)
    experiment_id = experiment_id_of(store, experiment)
    traces = selection.drawn(selection.matching(list_traces(store, experiment_id, selection.period)))
    return with_progress_bar(
        lambda progress: link_traces(store, experiment_id, name, traces, selection, progress)
    )

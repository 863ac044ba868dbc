"""Making a run of an application's traces, and saying what a judge model costs."""

from collections.abc import Mapping
from datetime import date

from sanso.domain.runs import Run
from sanso.domain.selection import Selection, period_of
from sanso.llm import prices
from sanso.store import connect
from sanso.store.selections import experiment_id_of, link_traces, list_traces
from sanso.workflows.models import open_provider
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


def set_price(
    model: str,
    *,
    input: float | None = None,
    output: float | None = None,
    cached: float | None = None,
    tracking_uri: str | None = None,
) -> None:
    """In US dollars per million tokens. With no figures, it goes back to the list price.

    Args:
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`.
        input: The price of input.
        output: The price of output, reasoning included.
        cached: The price of input that the provider had cached.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    prices.set_price(open_provider(model, connect(tracking_uri)), prices.price_from(input, output, cached))

"""Handing a judge to MLflow's monitoring."""

from dataclasses import replace

from sanso.store import connect
from sanso.store.frozen import load_frozen
from sanso.store.selections import experiment_id_of
from sanso.workflows.progress_bar import with_progress_bar
from sanso.workflows.publishing import CHECKED_WORKS, MatchCheck, Publication, Published


def publish(
    judge: str,
    *,
    experiment: str,
    check: bool = False,
    works: int = CHECKED_WORKS,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> Published:
    """Register a frozen judge's criteria as MLflow's own judges. It starts no monitoring.

    Args:
        judge: The frozen judge's name. Its model must be a `gateway:/` one.
        experiment: The name of the experiment whose traces are to be monitored.
        check: First measure how often they score as Sanso does, at a call for each work and criterion.
        works: How many works to check on.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    publication, experiment_id = (
        Publication(store, load_frozen(store, judge)),
        experiment_id_of(store, experiment),
    )
    matches = None
    if check:
        matches = with_progress_bar(MatchCheck(publication, experiment_id, works).run, max_cost, concurrency)
    return replace(publication.publish(experiment_id), matches=matches)

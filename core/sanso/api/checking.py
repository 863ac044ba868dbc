"""Checking a judge."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from sanso.analysis.health import Health
from sanso.store import connect
from sanso.workflows.browsing import open_evaluation
from sanso.workflows.health import health_of, plan_probes
from sanso.workflows.probes import WORKS
from sanso.workflows.progress_bar import with_progress_bar


def health(evaluation: str, *, tracking_uri: str | None = None) -> Health:
    """An evaluation's findings, and the checks that could not be made. It calls no model.

    Args:
        evaluation: An evaluation's run id or URL.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    return health_of(open_evaluation(store, evaluation))


def probe(
    evaluation: str,
    *,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    works: int = WORKS,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> pd.DataFrame:
    """Judge altered copies of a few works. One row per probe and criterion, whose `n` leaves out errors.

    Args:
        evaluation: An evaluation's run id or URL.
        model: By default the evaluation's own, or else SANSO_MODEL.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        works: How many works to alter.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    probing = plan_probes(store, open_evaluation(store, evaluation), model, parameters, works)
    with_progress_bar(probing.run, max_cost, concurrency)
    return probing.effects()

"""Checking a judge."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from sanso.analysis.health import Health
from sanso.store import connect
from sanso.workflows.browsing import open_evaluation
from sanso.workflows.health import health_of, plan_model_checks, plan_probes
from sanso.workflows.model_checks import WORKS as CHECKED_WORKS
from sanso.workflows.probes import WORKS as PROBED_WORKS
from sanso.workflows.progress_bar import with_progress_bar


def health(
    evaluation: str,
    *,
    model_checks: bool = False,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    works: int = CHECKED_WORKS,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> Health:
    """An evaluation's findings, and the checks that were not made in full.

    Args:
        evaluation: An evaluation's run id or URL.
        model_checks: Also have a model look for retellings and repeated complaints. Nothing else calls one.
        model: The model for those checks. By default the evaluation's own, or else SANSO_MODEL.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        works: How many works the model reads, references first.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    stored = open_evaluation(store, evaluation)
    found = health_of(stored)
    if not model_checks:
        return found
    checking = plan_model_checks(store, stored, model, parameters, works)
    with_progress_bar(checking.batch.run, max_cost, concurrency)
    return found.with_checks(checking.health())


def probe(
    evaluation: str,
    *,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    works: int = PROBED_WORKS,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> pd.DataFrame:
    """Judge altered copies of a few works. One row per probe and criterion, whose `n` leaves out errors.

    `sound` says whether the judge met the row's probe as it should, and is None if that cannot be told.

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
    effects, conclusions = probing.measured()
    sound = [conclusions[name].sound for name in effects["probe"]]
    return effects.assign(sound=pd.Series(sound, dtype=object))

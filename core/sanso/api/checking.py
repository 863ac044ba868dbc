"""Checking a judge."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from sanso.analysis.health import Health
from sanso.store import connect
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import get_run
from sanso.workflows.health import health_of, plan_probes
from sanso.workflows.probes import WORKS
from sanso.workflows.progress_bar import with_progress_bar


def health(evaluation: str, *, tracking_uri: str | None = None) -> Health:
    """An evaluation's findings, and the checks that could not be made. It calls no model."""
    store = connect(tracking_uri)
    return health_of(read_evaluation(store, get_run(store, evaluation)))


def probe(
    evaluation: str,
    *,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    works: int = WORKS,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> pd.DataFrame:
    """Judge altered copies of a few works. One row per probe and criterion, whose `n` leaves out errors."""
    store = connect(tracking_uri)
    probing = plan_probes(store, read_evaluation(store, get_run(store, evaluation)), model, parameters, works)
    with_progress_bar(probing.run, max_cost)
    return probing.effects()

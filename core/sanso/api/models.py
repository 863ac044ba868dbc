"""Checking a model, saying what it costs, and clearing its cached replies."""

from collections.abc import Mapping
from typing import Any

from sanso.store import connect
from sanso.workflows import spending
from sanso.workflows.live_check import LiveCheck, check_live
from sanso.workflows.models import open_provider
from sanso.workflows.progress_bar import with_progress_bar


def check_model(
    model: str,
    *,
    parameters: Mapping[str, Any] | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> LiveCheck:
    """Make three real judge calls on a text of about 1,300 tokens, and tell what worked.

    Args:
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`.
        parameters: The model's, such as `{"temperature": 0}`.
        max_cost: In US dollars, in place of the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    provider = open_provider(model, connect(tracking_uri))
    return with_progress_bar(lambda progress: check_live(provider, parameters or {}, progress), max_cost)


def clear_cache() -> None:
    """Remove every cached reply. Evaluations in MLflow stay, and judging anything again pays again."""
    spending.clear_cache()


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
    provider = open_provider(model, connect(tracking_uri))
    spending.set_price(provider, spending.price_from(input, output, cached))

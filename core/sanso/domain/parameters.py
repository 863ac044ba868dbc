"""Which of a model's parameters are part of a judge."""

from collections.abc import Mapping
from typing import Any

_PRICE_ONLY = ("service_tier",)


def deciding(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Those that can change a reply."""
    return {name: value for name, value in parameters.items() if name not in _PRICE_ONLY}

"""The list prices that come with the installed MLflow. Nothing is fetched."""

import json
from functools import cache
from importlib.util import find_spec
from pathlib import Path

# Found without importing MLflow, which takes seconds.
_MLFLOW = find_spec("mlflow")
_CATALOGUE = Path(_MLFLOW.origin if _MLFLOW and _MLFLOW.origin else "").parent / "utils" / "model_catalog"


@cache
def listed_price(vendor: str, model: str) -> tuple[float, float, float | None] | None:
    """Dollars per million input, output and cached input tokens, for exactly this model."""
    try:
        catalog = json.loads((_CATALOGUE / f"{vendor}.json").read_bytes())
        pricing = catalog["models"][model]["pricing"]
        return (
            pricing["input_per_million_tokens"],
            pricing["output_per_million_tokens"],
            pricing.get("cache_read_per_million_tokens"),
        )
    except (OSError, ValueError, LookupError, TypeError):
        return None

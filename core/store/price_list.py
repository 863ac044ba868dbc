"""The list prices that come with the installed MLflow. Nothing is fetched."""

import json
from functools import cache
from importlib.resources import files


@cache
def listed_price(vendor: str, model: str) -> tuple[float, float, float | None] | None:
    """Dollars per million input, output and cached input tokens, for exactly this model."""
    try:
        catalog = json.loads(files("mlflow.utils").joinpath("model_catalog", f"{vendor}.json").read_bytes())
        pricing = catalog["models"][model]["pricing"]
        return (
            pricing["input_per_million_tokens"],
            pricing["output_per_million_tokens"],
            pricing.get("cache_read_per_million_tokens"),
        )
    except (OSError, ValueError, LookupError, TypeError):
        return None

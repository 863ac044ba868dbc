"""The prices and context windows that come with the installed MLflow. Nothing is fetched."""

import json
import re
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from sanso.llm.providers.base import Provider
from sanso.llm.request import Request, estimate_tokens

# Found without importing MLflow, which takes seconds.
_MLFLOW = find_spec("mlflow")
_CATALOGUE = Path(_MLFLOW.origin if _MLFLOW and _MLFLOW.origin else "").parent / "utils" / "model_catalog"
_OPENAI = "https://api.openai.com/v1"
_ESTIMATE_ERROR = 1.25
_OTHER_ALPHABETS = re.compile(r"[\x80-\u2dff]")
_DIGITS = re.compile(r"\d{2,3}")


def listing(provider: Provider) -> Mapping[str, Any]:
    """Empty for another server, which may mean anything by a model's name."""
    identity = provider.identity
    if identity.server == _OPENAI:
        return listed("openai", identity.name)
    if provider.model.startswith("gateway:"):
        vendor, _slash, model = identity.answering.partition("/")
        return listed(vendor, model)
    return {}


@cache
def listed(vendor: str, model: str) -> Mapping[str, Any]:
    try:
        return dict(json.loads((_CATALOGUE / f"{vendor}.json").read_bytes())["models"][model])
    except (OSError, ValueError, LookupError):
        return {}


def may_cut_prompts(provider: Provider) -> bool:
    """A vendor that sells a listed model refuses a prompt that is too long, and so does a local model."""
    is_sold = listing(provider).get("pricing", {}).get("input_per_million_tokens")
    return not (is_sold or provider.model.startswith("local:"))


def exceeded_window(provider: Provider, request: Request) -> int | None:
    """The model's window in tokens, if it is listed and this prompt is surely larger. It calls nothing."""
    window: int | None = listing(provider).get("context_window", {}).get("max_input")
    if not window or request.tokens <= window:
        return None
    # The estimate gives each digit and each Cyrillic or Arabic letter a token. A good tokenizer joins them.
    text = request.subject.system + request.subject.text + request.question.text
    fewest = estimate_tokens(_OTHER_ALPHABETS.sub("a", _DIGITS.sub("0", text)))
    return window if fewest > _ESTIMATE_ERROR * window else None

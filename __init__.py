"""Sanso from Python: `import sanso`, then `sanso.judge(...)`. The functions are in `core/api/`."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    # Loaded on first use, because importing MLflow takes seconds and `sanso --help` does not need it.
    if name.startswith("_") or name in ("core", "pages", "app") or __name__ != "sanso":
        raise AttributeError(name)
    return getattr(import_module("sanso.core.api"), name)

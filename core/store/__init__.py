"""The only code that imports MLflow."""

from .connection import Store, connect

__all__ = ["Store", "connect"]

"""The only code that imports MLflow."""

from sanso.store.connection import Store, connect

__all__ = ["Store", "connect"]

"""A user's draft rubric, and the choices that are remembered with it."""

from sanso.store.drafts import Draft, History, Start, Step, recall, remember

__all__ = ["Draft", "History", "Start", "Step", "recall", "remember"]

"""Long reads, each on a thread of its own, so that a click neither waits for one nor restarts it."""

import math
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import streamlit as st
from cachetools import TTLCache

from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.workflows.tasks import Task

T = TypeVar("T")
_UNNOTICED, _TICK = 0.25, 0.15


class Reads(Generic[T]):
    """What has been read, or is being read, by key. Every tab shares it."""

    def __init__(self, most: int, seconds: float = math.inf) -> None:
        self._tasks: TTLCache[Hashable, Task[T]] = TTLCache(most, seconds)
        self._lock = threading.Lock()

    def has(self, key: Hashable) -> bool:
        with self._lock:
            return (task := self._tasks.get(key)) is not None and task.result is not None

    def get(self, key: Hashable, read: Callable[[Progress], T], title: str, works: int = 0) -> T:
        """`works` is how many `read` will count, if it counts them."""
        with self._lock:
            task = self._tasks.get(key)
            if task is None or task.error:
                task = self._tasks[key] = Task(title, read)
        if not task.wait(_UNNOTICED):
            _show_progress(task, works)
        if task.error:
            raise task.error
        assert task.result is not None
        return task.result

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._tasks.pop(key, None)

    def clear(self) -> None:
        with self._lock:
            self._tasks.clear()


def _show_progress(task: Task[T], works: int) -> None:
    """Streamlit acts on a click whenever the page draws something, so this draws at every tick."""
    place = st.empty()
    while not task.done:
        if works:
            done = min(task.progress.read, works)
            count = _("{part:,} of {whole:,}", part=done, whole=works)
            place.progress(done / works, f"{task.title} {count}")
        else:
            place.caption(task.title)
        task.wait(_TICK)
    place.empty()

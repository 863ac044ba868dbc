"""Long reads, each on a thread of its own, so that a click neither waits for one nor restarts it."""

import math
import threading
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

import streamlit as st
from cachetools import TTLCache

from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.workflows.jobs import Job

T = TypeVar("T")
_UNNOTICED, _TICK = 0.25, 0.15


class Reads(Generic[T]):
    """What has been read, or is being read, by key. Every tab shares it."""

    def __init__(self, most: int, seconds: float = math.inf) -> None:
        self._jobs: TTLCache[Hashable, Job[T]] = TTLCache(most, seconds)
        self._lock = threading.Lock()

    def has(self, key: Hashable) -> bool:
        with self._lock:
            return (job := self._jobs.get(key)) is not None and job.result is not None

    def get(self, key: Hashable, read: Callable[[Progress], T], title: str, works: int = 0) -> T:
        """`works` is how many `read` will count, if it counts them."""
        with self._lock:
            job = self._jobs.get(key)
            if job is None or job.error:
                job = self._jobs[key] = Job(title, read)
        if not job.wait(_UNNOTICED):
            _show_progress(job, works)
        if job.error:
            raise job.error
        assert job.result is not None
        return job.result

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._jobs.pop(key, None)

    def clear(self) -> None:
        with self._lock:
            self._jobs.clear()


def _show_progress(job: Job[T], works: int) -> None:
    """Streamlit acts on a click whenever the page draws something, so this draws at every tick."""
    place = st.empty()
    while not job.done:
        if works:
            done = min(job.progress.read, works)
            count = _("{part:,} of {whole:,}", part=done, whole=works)
            place.progress(done / works, f"{job.title} {count}")
        else:
            place.caption(job.title)
        job.wait(_TICK)
    place.empty()

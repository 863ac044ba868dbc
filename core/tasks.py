"""Long work on a thread of its own. Pages and the CLI only watch it."""

import contextvars
import logging
import threading
import traceback
import uuid
from collections.abc import Callable
from typing import Generic, TypeVar

from .errors import SansoError, redact
from .i18n import _, current, speaking
from .judge.budget import Budget, spending
from .judge.job import Cancelled, Job

T = TypeVar("T")


class Progress:
    """What long work reports as it goes, and how it learns that it was cancelled."""

    def __init__(self) -> None:
        self.job: Job | None = None
        self.saved = self.to_save = self.read = 0
        self._bytes = (0, 0)
        self._cancelled = False

    @property
    def fraction(self) -> float:
        parts = [
            self._bytes,
            (self.saved, self.to_save),
            (len(self.job.outcomes), self.job.total) if self.job else (0, 0),
        ]
        shares = [done / total for done, total in parts if total]
        return sum(shares) / len(shares) if shares else 0.0

    @property
    def summary(self) -> str:
        parts = [self.job.summary] if self.job else []
        if self.to_save:
            parts.append(_("{done:,} of {total:,} works saved", done=self.saved, total=self.to_save))
        if self._bytes[1]:
            parts.append(f"{self._bytes[0] / 1e6:,.0f} / {self._bytes[1] / 1e6:,.0f} MB")
        return " · ".join(parts)

    def received(self, done: int, total: int) -> None:
        """For a download."""
        self._bytes = (done, total)
        if self._cancelled:
            raise SansoError(_("The download was cancelled."))

    def follow(self, job: Job) -> Job:
        self.job = job
        if self._cancelled:
            job.cancel()
        return job

    def cancel(self) -> None:
        self._cancelled = True
        if self.job:
            self.job.cancel()

    def raise_if_cancelled(self) -> None:
        if self._cancelled:
            raise Cancelled


class Task(Generic[T]):
    def __init__(self, title: str, work: Callable[[Progress], T], budget: Budget | None = None) -> None:
        """All of the work's jobs share `budget`. Without one, each is held to the saved cap."""
        self.budget = budget
        self.id, self.title, self.progress = uuid.uuid4().hex, title, Progress()
        self.result: T | None = None
        self.error: SansoError | None = None
        self._done = threading.Event()
        with speaking(current()), spending(budget):
            context = contextvars.copy_context()
        threading.Thread(target=context.run, args=(self._run, work), name="sanso-task", daemon=True).start()

    @property
    def done(self) -> bool:
        return self._done.is_set()

    def wait(self, timeout: float | None = None) -> bool:
        return self._done.wait(timeout)

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            self.result = work(self.progress)
        except SansoError as error:
            self.error = error
        except Exception as error:
            self.error = SansoError(_("Something unexpected went wrong: {cause}", cause=repr(error)))
            self.error.__cause__ = error
            logging.getLogger("sanso").error(redact(traceback.format_exc()))
        finally:
            if self.progress.job:
                self.progress.job.cancel()  # stops the spending if the work failed half-way
            self._done.set()

"""Long work on a thread of its own. Pages and the CLI only watch it."""

import contextvars
import logging
import threading
import traceback
import uuid
from collections.abc import Callable
from typing import Generic, TypeVar

from sanso.base.errors import SansoError, redact
from sanso.base.i18n import _, current, speaking
from sanso.base.progress import Progress
from sanso.llm.budget import Budget, spending

T = TypeVar("T")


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

"""Long work on a thread of its own, and the list of it. Pages and the CLI only watch."""

import contextvars
import logging
import threading
import traceback
import uuid
from collections.abc import Callable, Hashable
from typing import Any, Generic, NamedTuple, TypeVar

from sanso.base.errors import SansoError, redact
from sanso.base.i18n import _, current, speaking
from sanso.base.progress import Progress
from sanso.llm.budget import Budget, spending
from sanso.llm.running import RunningBatch
from sanso.workflows import job_journal

T = TypeVar("T")


class Origin(NamedTuple):
    """Who started a job from a page, and where."""

    user: str
    uri: str | None = None
    """Of the MLflow that the user had connected by hand."""
    address: str | None = None
    """The same without credentials."""


class Job(Generic[T]):
    def __init__(
        self,
        title: str,
        work: Callable[[Progress], T],
        budget: Budget | None = None,
        origin: Origin | None = None,
    ) -> None:
        """All of the work's batches share `budget`. Without one, each is held to the saved cap."""
        self.budget, self.origin = budget, origin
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

    @property
    def cause(self) -> str:
        """The most frequent error of its latest calls."""
        return self.progress.batch.cause if isinstance(self.progress.batch, RunningBatch) else ""

    def wait(self, timeout: float | None = None) -> bool:
        return self._done.wait(timeout)

    def _run(self, work: Callable[[Progress], T]) -> None:
        try:
            if self.origin:
                job_journal.note_start(self.origin.user, self.id, self.title)
            self.result = work(self.progress)
        except SansoError as error:
            self.error = error
        except Exception as error:
            self.error = SansoError(_("Something unexpected went wrong: {cause}", cause=repr(error)))
            self.error.__cause__ = error
            logging.getLogger("sanso").error(redact(traceback.format_exc()))
        finally:
            if self.progress.batch:
                self.progress.batch.cancel()  # stops the spending if the work failed half-way
            if self.origin:
                job_journal.note_end(self.origin.user, self.id)
            self._done.set()


class _Entry(NamedTuple):
    job: Job[Any]
    reader: str | None
    """The user whose list it is on."""


class JobList:
    """The process's jobs, so that they outlive pages and tabs. Only the latest finished ones are kept."""

    def __init__(self, most_finished: int = 100) -> None:
        self._most_finished = most_finished
        self._entries: dict[Hashable, _Entry] = {}
        self._users: set[str] = set()
        self._lock = threading.Lock()

    def start(
        self,
        title: str,
        work: Callable[[Progress], T],
        budget: Budget | None = None,
        *,
        slot: Hashable = None,
        listed: bool = True,
        origin: Origin | None = None,
    ) -> Job[T]:
        """A job in a `slot` can be found again, and takes the place of the slot's last job.

        Only a job with an `origin` is listed.
        """
        job = Job(title, work, budget, origin)
        with self._lock:
            if replaced := self._entries.pop(slot, None):
                self._entries[replaced.job.id] = replaced
            self._entries[job.id if slot is None else slot] = _Entry(
                job, origin.user if origin and listed else None
            )
            finished = [key for key, entry in self._entries.items() if entry.job.done]
            # Nobody is waiting to read an unlisted one, so those go first.
            finished.sort(key=lambda key: self._entries[key].reader is not None)
            for key in finished[: -self._most_finished]:
                del self._entries[key]
        return job

    def find(self, slot: Hashable) -> Job[Any] | None:
        with self._lock:
            return self._entries[slot].job if slot in self._entries else None

    def listed(self, user: str) -> list[Job[Any]]:
        """The user's own, oldest first. They begin with those that a restart stopped."""
        with self._lock:
            is_new, self._users = user not in self._users, self._users | {user}
        for title in job_journal.take_interrupted(user) if is_new else ():
            self.start(title, _interrupted, origin=Origin(user)).wait()
        with self._lock:
            return [entry.job for entry in self._entries.values() if entry.reader == user]

    def dismiss(self, job: Job[Any]) -> None:
        """Take it off the list. Its slot still finds it."""
        with self._lock:
            self._entries |= {
                key: _Entry(job, None) for key, entry in self._entries.items() if entry.job is job
            }

    def stop(self, slot: Hashable) -> None:
        """Cancel the slot's job, and forget it."""
        with self._lock:
            entry = self._entries.pop(slot, None)
        if entry:
            entry.job.progress.cancel()


def _interrupted(_progress: Progress) -> None:
    raise SansoError(
        _("Sanso was restarted while this ran. Start it again: the replies that had arrived cost nothing.")
    )


JOBS = JobList()

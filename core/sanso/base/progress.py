"""What long work reports as it goes, and how it is cancelled."""

import threading
from collections.abc import Sized
from typing import Protocol, TypeVar

from sanso.base.errors import SansoError
from sanso.base.i18n import _


class Calls(Protocol):
    """Model calls under way, as far as progress needs to know them."""

    total: int
    idle: threading.Event

    @property
    def outcomes(self) -> Sized: ...

    @property
    def summary(self) -> str: ...

    def cancel(self) -> None: ...


C = TypeVar("C", bound=Calls)


class Progress:
    def __init__(self) -> None:
        self.batch: Calls | None = None
        self.saved = self.to_save = self.read = 0
        self.errors = 0
        """The verdicts in error, over all the versions that have been judged so far."""
        self._bytes = (0, 0)
        self._cancelled = False

    @property
    def fraction(self) -> float:
        parts = [
            self._bytes,
            (self.saved, self.to_save),
            (len(self.batch.outcomes), self.batch.total) if self.batch else (0, 0),
        ]
        shares = [done / total for done, total in parts if total]
        return sum(shares) / len(shares) if shares else 0.0

    @property
    def summary(self) -> str:
        parts = [self.batch.summary] if self.batch else []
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

    def follow(self, batch: C) -> C:
        self.batch = batch
        if self._cancelled:
            batch.cancel()
        return batch

    def cancel(self) -> None:
        self._cancelled = True
        if self.batch:
            self.batch.cancel()

    def raise_if_cancelled(self) -> None:
        if self._cancelled:
            raise Cancelled


class Cancelled(SansoError):
    def __init__(self) -> None:
        super().__init__(_("Cancelled. The verdicts that had arrived are kept, and cost nothing next time."))

"""A batch of requests under way, as seen from any thread."""

import threading
import time
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Literal, NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Cancelled
from sanso.domain.usage import Usage
from sanso.llm.account import Account
from sanso.llm.budget import Budget
from sanso.llm.request import Failure, Reply


class Wait(NamedTuple):
    reason: Literal["limit", "queue", "silence"]
    seconds: int = 0

    def __str__(self) -> str:
        if self.reason == "limit":
            return _("held back by the provider's rate limit")
        if self.reason == "queue":
            return _("waiting in the model's queue")
        return _("no answer for {n:,} s", n=self.seconds)


class RunningBatch:
    def __init__(self, total: int, cached: Mapping[str, Reply], budget: Budget, account: Account) -> None:
        self.total, self.budget, self.account = total, budget, account
        self.outcomes: dict[str, Reply | Failure] = dict(cached)
        self.cached = len(cached)
        self.errors = 0
        self.stopped: SansoError | None = None
        self.abandoned = False
        """Stopped, and its calls in flight are to be dropped too."""
        self.waiting: Wait | None = None
        self.retrying = ""
        """Why a call is being tried again, until any call is answered."""
        self.idle = threading.Event()
        """Set while no call is in flight. A stopped job's last calls may still be on their way."""
        self._causes = Counter[str]()
        self._started = self._last_change = time.monotonic()
        self._changed = threading.Condition()

    @property
    def done(self) -> bool:
        return self.stopped is not None or len(self.outcomes) == self.total

    @property
    def paused(self) -> bool:
        """Waiting at the spending cap for `budget.resume`."""
        return self.budget.paused and not self.done

    @property
    def calls(self) -> int:
        """Calls that a model answered. Asking again counts; a 429 or a server error does not."""
        return self.account.calls

    @property
    def usage(self) -> Usage:
        return self.account.usage

    @property
    def cost(self) -> float | None:
        """In dollars. None if the price is unknown, or the server did not count the tokens."""
        account = self.account
        if not account.is_charged:
            return 0.0
        return account.spent if account.price and not account.uncounted else None

    @property
    def cause(self) -> str:
        """The most frequent error."""
        with self._changed:
            return self._causes.most_common(1)[0][0] if self._causes else ""

    @property
    def seconds(self) -> float:
        return (self._last_change if self.done else time.monotonic()) - self._started

    @property
    def summary(self) -> str:
        done, total = len(self.outcomes) - self.cached, self.total - self.cached
        parts = [_("{done:,} of {total:,} calls", done=done, total=total)]
        if self.errors:
            parts.append(f"{ngettext('{n} error', '{n} errors', self.errors)}: {self.cause}")
        if not (self.done or self.paused):
            if self.retrying and not self.errors:
                parts.append(_("trying again: {cause}", cause=self.retrying))
            elif self.waiting:
                parts.append(str(self.waiting))
        return " · ".join(parts)

    def wait(self, timeout: float | None = None) -> bool:
        with self._changed:
            return self._changed.wait_for(lambda: self.done, timeout)

    def wait_for(self, keys: Collection[str]) -> dict[str, Reply | Failure]:
        """The outcomes of these requests, as soon as they are in. Raises if the job stops first."""
        with self._changed:
            self._changed.wait_for(lambda: self.stopped or all(key in self.outcomes for key in keys))
        if self.stopped:
            raise self.stopped
        return {key: self.outcomes[key] for key in keys}

    def cancel(self) -> None:
        """Send no more calls. Those in flight are paid for, so they still land in the cache."""
        self.stop(Cancelled())

    def abandon(self) -> None:
        """Cancel, and drop the calls in flight although they are paid for."""
        self.cancel()
        self.abandoned = True

    def stop(self, reason: SansoError) -> None:
        with self._changed:
            if not self.done:
                self.stopped, self._last_change = reason, time.monotonic()
            self._changed.notify_all()

    def settle(self, key: str, outcome: Reply | Failure) -> None:
        with self._changed:
            if isinstance(outcome, Failure):
                self.errors += 1
                self._causes[outcome.message] += 1
            self.outcomes[key], self._last_change = outcome, time.monotonic()
            self._changed.notify_all()

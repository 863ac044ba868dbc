"""A batch of requests under way, as seen from any thread."""

import threading
import time
from collections.abc import Collection, Mapping

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Cancelled
from sanso.domain.usage import Usage
from sanso.llm.budget import Budget
from sanso.llm.prices import Price
from sanso.llm.request import Failure, Reply


class RunningBatch:
    def __init__(self, total: int, cached: Mapping[str, Reply], budget: Budget, price: Price | None) -> None:
        self.total, self.budget, self.price = total, budget, price
        self.outcomes: dict[str, Reply | Failure] = dict(cached)
        self.cached = len(cached)
        self.calls = 0
        """Calls that a model answered. Asking again counts; a 429 or a server error does not."""
        self.errors = 0
        self.usage = Usage()
        self.stopped: SansoError | None = None
        self.idle = threading.Event()
        """Set while no call is in flight. A stopped job's last calls may still be on their way."""
        self._uncounted = False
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
    def cost(self) -> float | None:
        """In dollars. None if the price is unknown, or the server did not count the tokens."""
        if not self.calls:
            return 0.0
        return self.price.of(self.usage) if self.price and not self._uncounted else None

    @property
    def seconds(self) -> float:
        return (self._last_change if self.done else time.monotonic()) - self._started

    @property
    def summary(self) -> str:
        done, total = len(self.outcomes) - self.cached, self.total - self.cached
        return _("{done:,} of {total:,} calls", done=done, total=total)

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

    def stop(self, reason: SansoError) -> None:
        with self._changed:
            if not self.done:
                self.stopped, self._last_change = reason, time.monotonic()
            self._changed.notify_all()

    def paid(self, usage: Usage) -> None:
        self.calls += 1
        self.usage += usage
        self._uncounted |= usage == Usage()

    def settle(self, key: str, outcome: Reply | Failure) -> None:
        with self._changed:
            self.errors += isinstance(outcome, Failure)
            self.outcomes[key], self._last_change = outcome, time.monotonic()
            self._changed.notify_all()

"""The calls that one model has not answered yet, and whether they are queued, slow or lost."""

import asyncio
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from sanso.llm.running import RunningBatch

ANSWER_SECONDS = 300.0
"""A reasoning model can think for minutes. The times below are shares of this one."""
_SENT_TOGETHER = 0.01
_WORTH_TELLING = 1 / 60
_OVERDUE = 1 / 30
_LONGEST_QUEUE = 0.2


@dataclass(eq=False)
class Flight:
    batch: RunningBatch
    patience: float
    timeout: asyncio.Timeout
    sent: float
    moved: float
    """When a call that may have been ahead of it was last answered. Time in a moving queue is no hang."""
    ahead: int = 0
    overtaken: bool = False

    def is_after(self, other: "Flight") -> bool:
        return self.sent - other.sent > _SENT_TOGETHER * ANSWER_SECONDS

    def give_up(self) -> None:
        if not self.timeout.expired():
            self.timeout.reschedule(0)


class Flights:
    def __init__(self) -> None:
        self.queue_limit = math.inf
        """As many calls as a server that queues them answers in a minute."""
        self._flights: list[Flight] = []
        self._fastest, self._slowest, self._last_answer = math.inf, 0.0, 0.0

    def __len__(self) -> int:
        return len(self._flights)

    @asynccontextmanager
    async def one(self, batch: RunningBatch, patience: float) -> AsyncIterator[Flight]:
        """Raises `TimeoutError` after `patience` times `ANSWER_SECONDS` in which its queue has not moved."""
        if not self._flights:
            self._fastest = math.inf  # the last job's calls may have been of another kind
        async with asyncio.timeout(None) as timeout:
            now = time.monotonic()
            flight = Flight(batch, patience, timeout, sent=now, moved=now)
            self._flights.append(flight)
            try:
                yield flight
            finally:
                self._flights.remove(flight)

    def answered(self, flight: Flight) -> None:
        now = self._last_answer = time.monotonic()
        seconds = now - flight.sent
        self._fastest, self._slowest = min(self._fastest, seconds), max(self._slowest, seconds)
        for other in self._flights:
            if flight.is_after(other):
                other.overtaken = True
            else:
                other.moved, other.ahead = now, other.ahead + 1
        longest = _LONGEST_QUEUE * ANSWER_SECONDS
        if seconds < longest / 2:
            self.queue_limit += 1
        elif seconds > longest and self._has_queued(flight):
            # A reply that is merely long would have been overtaken by the calls that were sent after it.
            behind = [o for o in self._flights if o.is_after(flight) and now - o.sent > 2 * self._fastest]
            if len(behind) >= 3:
                self.queue_limit = max(2, flight.ahead * longest // seconds)

    @property
    def silence(self) -> float:
        """For how many seconds no call has been answered, once that is long enough to tell."""
        if not self._flights:
            return 0
        seconds = time.monotonic() - max(self._last_answer, self._flights[0].sent)
        usual = 3 * self._fastest if self._fastest < math.inf else 0
        return seconds if seconds > max(_WORTH_TELLING * ANSWER_SECONDS, usual) else 0

    @property
    def are_queued(self) -> bool:
        return len(self._flights) >= 3 and self._has_queued(self._flights[0])

    def give_up_on_lost(self, someone_waits: bool) -> None:
        now = time.monotonic()
        overdue = []
        for flight in self._flights:
            waited = now - flight.moved
            is_overdue = waited > max(flight.patience * _OVERDUE * ANSWER_SECONDS, 2 * self._slowest)
            if flight.batch.abandoned or waited > flight.patience * ANSWER_SECONDS:
                flight.give_up()
            elif flight.batch.stopped and someone_waits and is_overdue:
                overdue.append(flight)
        # A new job shares a cancelled job's calls, unless they hang. One of them, sent anew, finds that out.
        is_blocked = all(flight.batch.stopped for flight in self._flights)
        for flight in overdue:
            if flight.overtaken or (is_blocked and flight is overdue[0]):
                flight.give_up()

    def _has_queued(self, flight: Flight) -> bool:
        long = max(_WORTH_TELLING * ANSWER_SECONDS, 3 * self._fastest)
        return flight.ahead >= 3 and not flight.overtaken and time.monotonic() - flight.sent > long

"""Finds out how many calls a provider takes, at once or by the minute, and keeps to that.

A refusal lowers the limit to the calls still in flight. Refusals come at once and answers late, so the
limit rises again as soon as one more call is not refused, in steps that double.
"""

import asyncio
import heapq
import itertools
import math
import time
from typing import NamedTuple

from sanso.llm.flights import Flight, Flights
from sanso.llm.running import RunningBatch, Wait

FIRST_PAUSE = 0.5
_TICK = 0.05
_tickets = itertools.count()


class _Turn(NamedTuple):
    priority: int
    ticket: int
    batch: RunningBatch
    granted: asyncio.Future[None]


class Gate:
    """Shared by every job on one model. It lives on the runner's event loop."""

    def __init__(self) -> None:
        self.capacity = math.inf
        self.flights = Flights()
        self.last_answer = 0.0
        self.fallback_answers = 0
        """Since the model itself last answered, or a batch began."""
        self._batches: list[RunningBatch] = []
        self._waiting: list[_Turn] = []
        self._inside = 0
        self._ticking = False
        self._limit = self._refused_above = self._tried_above = math.inf
        self._refused_at = self._paused_until = self._next_rise = 0.0
        self._refusal_seconds = 0.0
        self._step, self._vain_tries = 1, 0

    @property
    def is_shut(self) -> bool:
        """Even a lone call has been turned away several times in a row."""
        return self._limit == 0 and self._vain_tries >= 3

    def open_for(self, batch: RunningBatch) -> None:
        """Watch over its calls until it is idle."""
        self._batches.append(batch)
        self.fallback_answers = 0
        if not self._ticking:
            self._tick()

    async def enter(self, batch: RunningBatch, priority: int) -> None:
        """A stopped batch is let in at once, to find that out."""
        granted = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, _Turn(priority, next(_tickets), batch, granted))
        self._admit()
        await granted

    def leave(self) -> None:
        self._inside -= 1
        self._admit()

    def answered(self, flight: Flight) -> None:
        self.flights.answered(flight)
        self.last_answer, self.fallback_answers = time.monotonic(), 0
        if self._tried_above == 0:
            self._vain_tries = 0

    def refused(self, asked_wait: float, seconds: float) -> None:
        """Called before `leave`. `seconds` is how long the refusal took to come."""
        now, others = time.monotonic(), self._inside - 1
        if others < self._refused_above < math.inf and self.last_answer > self._refused_at:
            # An answer made no room, so the limit is on the rate and every call would be refused.
            self._paused_until = max(self._paused_until, now + asked_wait)
        self._limit = self._refused_above = min(self._limit, others)
        doublings = self._vain_tries + 1 if self._limit == self._tried_above else 0
        # With nothing in flight, every second that passes is lost.
        pause = FIRST_PAUSE * 2 ** min(doublings, 5 if self._limit else 2)
        self._refused_at, self._refusal_seconds = now, seconds
        self._next_rise, self._step = now + max(asked_wait, pause), 1

    def _tick(self) -> None:
        self._batches = [batch for batch in self._batches if not batch.idle.is_set()]
        self._ticking = bool(self._batches)
        if self._ticking:
            asyncio.get_running_loop().call_later(_TICK, self._tick)
        self.flights.give_up_on_lost(someone_waits=not all(batch.done for batch in self._batches))
        for turn in self._waiting:
            if turn.batch.stopped:
                self._grant(turn)
        self._waiting = sorted(turn for turn in self._waiting if not turn.granted.done())
        self._rise()
        self._admit()
        for batch in self._batches:
            batch.waiting = self._wait_of(batch)

    def _rise(self) -> None:
        now = time.monotonic()
        if not self._waiting or self._inside < self._limit or now < max(self._next_rise, self._paused_until):
            return
        if self._step == 1:
            self._vain_tries = self._vain_tries + 1 if self._limit == self._tried_above else 0
            self._tried_above = self._limit
        self._limit += self._step
        self._step *= 2
        self._next_rise = now + min(max(2 * self._refusal_seconds, FIRST_PAUSE / 3), 4 * FIRST_PAUSE)

    def _admit(self) -> None:
        if time.monotonic() < self._paused_until:
            return
        while self._waiting and self._inside < min(self._limit, self.capacity, self.flights.queue_limit):
            self._grant(heapq.heappop(self._waiting))

    def _grant(self, turn: _Turn) -> None:
        self._inside += 1
        turn.granted.set_result(None)

    def _wait_of(self, batch: RunningBatch) -> Wait | None:
        if self._waiting and (self._inside >= self._limit or time.monotonic() < self._paused_until):
            return Wait("limit")
        if seconds := self.flights.silence:
            return Wait("silence", round(seconds))
        is_behind_others = self._waiting and not batch.account.in_flight
        return Wait("queue") if self.flights.are_queued or is_behind_others else None

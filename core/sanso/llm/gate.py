"""Finds out how many calls a provider takes at once, and keeps to that."""

import asyncio
import heapq
import itertools
import math
import time

_tickets = itertools.count()


class Gate:
    """Shared by every job on one model. It lives on the runner's event loop."""

    def __init__(self, capacity: int | None) -> None:
        self._capacity = self._limit = capacity or math.inf
        self._in_flight = 0
        self._waiting: list[tuple[int, int, asyncio.Future[None]]] = []
        self._clean_calls = 0
        self._step = 1
        self._paused_until = 0.0
        self.last_answer = 0.0

    async def enter(self, priority: int) -> None:
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, next(_tickets), turn))
        self._admit()
        await turn

    def leave(self) -> None:
        self._in_flight -= 1
        self._admit()

    def answered(self) -> None:
        """Try for more after two clean rounds, in growing steps, so a passing limit is soon forgotten."""
        self.last_answer = time.monotonic()
        self._clean_calls += 1
        if self._clean_calls >= 2 * self._limit:
            self._limit = min(self._capacity, self._limit + self._step)
            self._clean_calls, self._step = 0, self._step * 2

    def refused(self, pause: float) -> None:
        """The calls still in flight were accepted, so they are the limit. With none left, wait instead."""
        others = self._in_flight - 1
        self._limit = max(1, min(self._limit, others))
        self._clean_calls, self._step = 0, 1
        if not others:
            self._paused_until = time.monotonic() + pause

    def _admit(self) -> None:
        if (pause := self._paused_until - time.monotonic()) > 0:
            asyncio.get_running_loop().call_later(pause, self._admit)
            return
        while self._waiting and self._in_flight < self._limit:
            self._in_flight += 1
            heapq.heappop(self._waiting)[2].set_result(None)

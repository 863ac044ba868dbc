"""Getting one request answered: when it may go, what is tried again, and what stops the whole job."""

import asyncio
import random
import time
from collections import Counter
from dataclasses import dataclass

from sanso.base.i18n import _
from sanso.llm import gate as gates
from sanso.llm.marks import Marks
from sanso.llm.providers.base import Provider, ProviderError, Trouble
from sanso.llm.request import Reply, Request, Unreadable
from sanso.llm.running import RunningBatch

ATTEMPTS = {
    Trouble.REJECTED: 1,
    Trouble.UNREADABLE: 3,
    Trouble.UNREACHABLE: 3,
    Trouble.OTHER_MODEL: 3,
    Trouble.TRANSIENT: 5,
    Trouble.MAYBE_BUSY: 9,  # their pauses add up to more than a minute
    Trouble.BUSY: 1000,
    Trouble.FATAL: 1,
}
PATIENCE = 120.0
"""Seconds for which a provider may refuse every call. Per-minute limits have reset by then."""
HOPELESS_ERRORS = 30
HOPELESS_FALLBACKS = 10
_SLOW_DOWN = (Trouble.BUSY, Trouble.MAYBE_BUSY, Trouble.OTHER_MODEL)
_PAUSE_FIRST = (Trouble.TRANSIENT, Trouble.UNREACHABLE, Trouble.MAYBE_BUSY, Trouble.OTHER_MODEL)
_FLEX_PATIENCE = 3


class Withheld(Exception):
    """The request has no outcome, since the cap is reached or the job has stopped."""


@dataclass(frozen=True)
class Caller:
    """Makes one batch's calls."""

    provider: Provider
    gate: gates.Gate
    batch: RunningBatch
    marks: Marks
    priority: int

    async def ask(self, request: Request, *, measuring: bool = False) -> Reply | ProviderError:
        """The reply, or the last error. Paid replies wait on a `measuring` call, so nothing holds it back."""
        began, tries = time.monotonic(), Counter[Trouble]()
        while True:
            if measuring and not self.batch.abandoned:
                await self.gate.enter(self.batch, -2)
            else:
                # A call that was turned away goes before those that have not been tried.
                await self._take_turn(request, 2 * self.priority - bool(tries))
            sent = time.monotonic()
            try:
                return await self._attempt(request, measuring)
            except ProviderError as raised:
                error = raised
                if error.trouble in _SLOW_DOWN:
                    self.gate.refused(error.wait, time.monotonic() - sent)
            finally:
                self.gate.leave()
            tries[error.trouble] += 1
            exhausted = tries[error.trouble] >= ATTEMPTS[error.trouble]
            if self._is_hopeless(error.trouble, exhausted, began):
                self.batch.stop(error)
                raise Withheld
            if exhausted:
                return error
            if error.trouble in _PAUSE_FIRST:
                self.batch.retrying = str(error)
                doubled = gates.FIRST_PAUSE * 2 ** min(tries[error.trouble] - 1, 5)
                await self._pause(max(error.wait, doubled * random.uniform(0.75, 1.25)))
            if self.batch.stopped:
                raise Withheld

    async def _take_turn(self, request: Request, priority: int) -> None:
        """Inside the gate, a call is in flight. So it waits for all else outside."""
        batch, budget = self.batch, self.batch.budget
        while True:
            await self.marks.wait_until_ready(request)
            if not await budget.wait_for_room(batch.account, request) or batch.stopped:
                raise Withheld
            await self.gate.enter(batch, priority)
            if not batch.stopped and self.marks.is_ready(request) and budget.has_room(batch.account, request):
                return
            self.gate.leave()

    async def _attempt(self, request: Request, measuring: bool) -> Reply:
        with self.batch.budget.call(self.batch.account, request):
            if measuring:
                reply = await self._send(request)
            else:
                with self.marks.sending(request) as marked:
                    reply = await self._send(marked)
        try:
            request.question.read(reply.text)
        except Unreadable as error:
            raise ProviderError(Trouble.UNREADABLE, str(error), reply.text, reply.usage) from None
        return reply

    async def _send(self, request: Request) -> Reply:
        account, patience = self.batch.account, self.provider.patience
        if request.question.parameters.get("service_tier") == "flex":
            patience *= _FLEX_PATIENCE
        try:
            async with self.gate.flights.one(self.batch, patience) as flight:
                reply = await self.provider.send(request)
        except TimeoutError:
            account.guess(request)
            seconds = time.monotonic() - flight.sent
            message = _("{model} gave no reply in {n:,.0f} s.", model=self.provider.model, n=seconds)
            raise ProviderError(Trouble.TRANSIENT, message) from None
        except ProviderError as error:
            if error.timed_out:
                account.guess(request)
            elif error.usage is not None:
                account.charge(request, error.usage)
                if error.trouble is Trouble.OTHER_MODEL:
                    self.gate.fallback_answers += 1
                else:
                    self.gate.answered(flight)
            raise
        account.charge(request, reply.usage)
        self.gate.answered(flight)
        self.batch.retrying = ""
        return reply

    async def _pause(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while not self.batch.stopped and (left := end - time.monotonic()) > 0:
            await asyncio.sleep(min(left, 0.2))

    def _is_hopeless(self, trouble: Trouble, exhausted: bool, began: float) -> bool:
        gate = self.gate
        silent = gate.last_answer < began  # nothing has been answered since this request's first try
        match trouble:
            case Trouble.MAYBE_BUSY if not gate.last_answer:
                return gate.is_shut
            case Trouble.BUSY | Trouble.MAYBE_BUSY:
                return not gate.flights and time.monotonic() - max(began, gate.last_answer) > PATIENCE
            case Trouble.OTHER_MODEL:
                return gate.fallback_answers >= HOPELESS_FALLBACKS
            case Trouble.UNREACHABLE:
                return exhausted and silent
            case Trouble.TRANSIENT:
                return exhausted and silent and self.batch.errors >= HOPELESS_ERRORS
        return trouble is Trouble.FATAL

"""Getting one request answered: what is tried again, how often, and what stops the whole job."""

import asyncio
import random
import time
from collections import Counter

from sanso.base.errors import redact
from sanso.base.text import storable
from sanso.llm.gate import Gate
from sanso.llm.providers.base import Provider, ProviderError, Trouble
from sanso.llm.request import Failure, Reply, Request, Unreadable
from sanso.llm.running import RunningBatch

ATTEMPTS = {Trouble.REJECTED: 1, Trouble.UNREADABLE: 3, Trouble.TRANSIENT: 5, Trouble.UNREACHABLE: 3}
FIRST_PAUSE = 0.5
PATIENCE = 120.0
"""Seconds for which a provider may refuse every call. Per-minute limits have reset by then."""
HOPELESS_ERRORS = 30
_LONGEST_RAW = 4000


async def ask(
    provider: Provider, gate: Gate, batch: RunningBatch, request: Request, priority: int
) -> Reply | Failure | None:
    """The request's outcome, or None if the job stopped first."""
    began, tries = time.monotonic(), Counter[Trouble]()
    while True:
        # A call that was turned away goes before those that have not been tried.
        await gate.enter(2 * priority - bool(tries))
        try:
            if batch.stopped:
                return None
            return await _attempt(provider, gate, batch, request)
        except ProviderError as raised:
            error = raised
            tries[error.trouble] += 1
            backoff = FIRST_PAUSE * 2 ** min(tries[error.trouble] - 1, 5) * random.uniform(0.75, 1.25)
            pause = max(error.wait, backoff)
            if error.trouble is Trouble.BUSY:
                gate.refused(pause)
        finally:
            gate.leave()
        exhausted = error.trouble in ATTEMPTS and tries[error.trouble] >= ATTEMPTS[error.trouble]
        if _stops_batch(error.trouble, exhausted, batch, gate, began):
            batch.stop(error)
            return None
        if exhausted or tries[Trouble.BUSY] > 1000:
            return Failure(str(error), storable(redact(error.raw))[:_LONGEST_RAW])
        if error.trouble in (Trouble.TRANSIENT, Trouble.UNREACHABLE):
            await asyncio.sleep(pause)


async def _attempt(provider: Provider, gate: Gate, batch: RunningBatch, request: Request) -> Reply:
    try:
        reply = await provider.send(request)
        try:
            request.question.read(reply.text)
        except Unreadable as error:
            raise ProviderError(Trouble.UNREADABLE, str(error), reply.text, reply.usage) from None
    except ProviderError as error:
        if error.usage is not None:
            batch.paid(error.usage)
            gate.answered()
        raise
    batch.paid(reply.usage)
    gate.answered()
    return reply


def _stops_batch(trouble: Trouble, exhausted: bool, batch: RunningBatch, gate: Gate, began: float) -> bool:
    silent = gate.last_answer < began  # nothing has been answered since this request's first try
    match trouble:
        case Trouble.BUSY:
            return time.monotonic() - max(began, gate.last_answer) > PATIENCE
        case Trouble.UNREACHABLE:
            return exhausted and silent
        case Trouble.TRANSIENT:
            return exhausted and silent and batch.errors >= HOPELESS_ERRORS
    return trouble is Trouble.FATAL

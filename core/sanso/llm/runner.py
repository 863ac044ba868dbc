"""The one place that calls models. It runs on its own thread, so jobs outlive pages."""

import asyncio
import threading
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache, cached

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _, current, speaking
from sanso.domain.usage import Usage
from sanso.llm.budget import TYPICAL_REPLY_TOKENS, CapReached, current_budget
from sanso.llm.cache import Cache
from sanso.llm.gate import Gate
from sanso.llm.job import Job
from sanso.llm.meter import Metered, Withheld
from sanso.llm.order import prefix_order
from sanso.llm.prices import Price, price_of
from sanso.llm.providers.base import Provider
from sanso.llm.request import Failure, Reply, Request
from sanso.llm.retries import ask

CONCURRENCY = 128


class Estimate(NamedTuple):
    calls: int
    cached: int
    input_tokens: int
    output_tokens: int

    def times(self, factor: float) -> "Estimate":
        return Estimate(*(round(count * factor) for count in self))

    def cost(self, price: Price | None) -> float | None:
        """In dollars, with no discount for what the provider may have cached. None if unknown."""
        if not self.calls:
            return 0.0
        return price.of(Usage(self.input_tokens, self.output_tokens)) if price else None


class Runner:
    def __init__(self, folder: Path) -> None:
        self.cache = Cache(folder)
        self._gates: dict[str, Gate] = {}
        self._flights: dict[str, asyncio.Event] = {}
        self._failures: LRUCache[str, Failure] = LRUCache(20_000)
        self._failures_lock = threading.Lock()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="sanso-runner", daemon=True).start()

    def estimate(self, requests: Mapping[str, Request]) -> Estimate:
        return estimate(requests, self.cache.get(requests))

    def known(self, keys: Collection[str]) -> dict[str, Reply | Failure]:
        """Cached replies, and the latest failure of the others. A failure is shown, never reused."""
        with self._failures_lock:
            failures = {key: self._failures[key] for key in keys if key in self._failures}
        return {**failures, **self.cache.get(keys)}

    def submit(
        self,
        provider: Provider,
        requests: Mapping[str, Request],
        *,
        concurrency: int | None = None,
        urgent: bool = False,
    ) -> Job:
        """Start answering requests, given by key. `urgent` ones, which someone is watching, go first."""
        settings.require_writable()
        if concurrency is not None and concurrency < 1:
            raise SansoError(_("Concurrency must be at least 1."))
        job = Job(len(requests), self.cache.get(requests), current_budget(), price_of(provider))
        unpaid = {key: request for key, request in requests.items() if key not in job.outcomes}
        if unpaid:
            job.budget.require_enforceable(job.price, provider.model)
        with self._failures_lock:
            for key in unpaid:
                self._failures.pop(key, None)
        workers = min(concurrency or CONCURRENCY, provider.capacity or len(unpaid), len(unpaid))
        language = current()

        def start() -> None:
            job.idle.clear()
            rest = {key: request for key, request in unpaid.items() if key not in job.outcomes}
            with speaking(language):  # the loop's task inherits it
                running = self._run(job, Metered(provider, job), rest, workers, urgent, start)
                asyncio.run_coroutine_threadsafe(running, self._loop)

        start()
        return job

    async def _run(
        self,
        job: Job,
        provider: Provider,
        requests: Mapping[str, Request],
        workers: int,
        urgent: bool,
        resume: Callable[[], None],
    ) -> None:
        gate = self._gates.setdefault(provider.answerer, Gate(provider.capacity))
        queue = prefix_order(requests, workers)

        async def work() -> None:
            with suppress(Withheld):
                for key in queue:
                    if job.stopped:
                        return
                    await self._settle(job, provider, gate, key, requests[key], 0 if urgent else 1)

        try:
            await asyncio.gather(*(work() for _worker in range(workers)))
        except BaseException as error:  # whatever it was, nobody may be left waiting
            job.stop(SansoError(_("Judging stopped unexpectedly: {cause}", cause=repr(error))))
        job.idle.set()
        if job.done:
            return
        # Only the cap leaves requests over. Every reply that was paid for is in the cache by now.
        if job.budget.resumable:
            job.budget.pause(resume)
        else:
            job.stop(CapReached(job.budget.spent))

    async def _settle(
        self, job: Job, provider: Provider, gate: Gate, key: str, request: Request, priority: int
    ) -> None:
        while key in self._flights:  # another job is already paying for this
            await self._flights[key].wait()
        if reply := self.cache.get([key]).get(key):
            job.cached += 1
            job.settle(key, reply)
            return
        self._flights[key] = asyncio.Event()
        try:
            outcome = await ask(provider, gate, job, request, priority)
            if isinstance(outcome, Reply):
                self.cache.put(key, outcome)
            elif outcome:
                with self._failures_lock:
                    self._failures[key] = outcome
            if outcome:
                job.settle(key, outcome)
        finally:
            self._flights.pop(key).set()


def estimate(requests: Mapping[str, Request], known: Mapping[str, Reply | Failure]) -> Estimate:
    unpaid = [request for key, request in requests.items() if not isinstance(known.get(key), Reply)]
    tokens = sum(request.subject.tokens + request.question.tokens for request in unpaid)
    # A reasoning model writes many times the usual, and only its own replies can show that.
    seen = [reply.usage.output for reply in known.values() if isinstance(reply, Reply) and reply.usage.output]
    per_reply = sum(seen) // len(seen) if seen else TYPICAL_REPLY_TOKENS
    return Estimate(len(unpaid), len(requests) - len(unpaid), tokens, len(unpaid) * per_reply)


def runner() -> Runner:
    """This process's runner."""
    return _runner_in(settings.home())


_runner_in = cached({}, condition=threading.Condition())(Runner)

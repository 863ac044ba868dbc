"""The one place that calls models. It runs on its own thread, so jobs outlive pages."""

import asyncio
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from cachetools import LRUCache, cached

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _, current, speaking
from sanso.domain.identity import ModelIdentity
from sanso.llm.budget import CapReached, current_budget
from sanso.llm.cache import Cache
from sanso.llm.gate import Gate
from sanso.llm.meter import Metered, Withheld
from sanso.llm.order import prefix_order
from sanso.llm.prices import price_of
from sanso.llm.providers.base import Provider
from sanso.llm.request import Failure, Reply, Request
from sanso.llm.retries import ask
from sanso.llm.running import RunningBatch

CONCURRENCY = 128


class Runner:
    def __init__(self, folder: Path) -> None:
        self.cache = Cache(folder)
        self._gates: dict[ModelIdentity, Gate] = {}
        self._flights: dict[str, asyncio.Event] = {}
        self._failures: LRUCache[str, Failure] = LRUCache(20_000)
        self._failures_lock = threading.Lock()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, name="sanso-runner", daemon=True).start()

    def known(self, provider: Provider, requests: Mapping[str, Request]) -> dict[str, Reply | Failure]:
        """Cached replies, and the latest failure of the others. A failure is shown, never reused."""
        with self._failures_lock:
            failures = {key: self._failures[key] for key in requests if key in self._failures}
        return {**failures, **self._cached(provider, requests)}

    def _cached(self, provider: Provider, requests: Mapping[str, Request]) -> dict[str, Reply]:
        found = self.cache.get(requests)
        for name in provider.former_names:
            former = {
                request.key(name): key
                for key, request in requests.items()
                # A request under a key of its own wants a fresh reply.
                if key not in found and key == request.key(provider.identity)
            }
            found |= {former[key]: reply for key, reply in self.cache.get(former).items()}
        return found

    def submit(
        self,
        provider: Provider,
        requests: Mapping[str, Request],
        *,
        concurrency: int | None = None,
        urgent: bool = False,
    ) -> RunningBatch:
        """Start answering requests, given by key. `urgent` ones, which someone is watching, go first."""
        settings.require_writable()
        batch = RunningBatch(
            len(requests), self._cached(provider, requests), current_budget(), price_of(provider)
        )
        unpaid = {key: request for key, request in requests.items() if key not in batch.outcomes}
        if unpaid:
            batch.budget.require_enforceable(batch.price, provider.model)
        with self._failures_lock:
            for key in unpaid:
                self._failures.pop(key, None)
        workers = min(
            concurrency or batch.budget.concurrency or CONCURRENCY,
            provider.capacity or len(unpaid),
            len(unpaid),
        )
        language = current()

        def start() -> None:
            batch.idle.clear()
            rest = {key: request for key, request in unpaid.items() if key not in batch.outcomes}
            with speaking(language):  # the loop's task inherits it
                running = self._run(batch, Metered(provider, batch), rest, workers, urgent, start)
                asyncio.run_coroutine_threadsafe(running, self._loop)

        start()
        return batch

    async def _run(
        self,
        batch: RunningBatch,
        provider: Provider,
        requests: Mapping[str, Request],
        workers: int,
        urgent: bool,
        resume: Callable[[], None],
    ) -> None:
        gate = self._gates.setdefault(provider.identity, Gate(provider.capacity))
        queue = prefix_order(requests, workers)

        async def work() -> None:
            with suppress(Withheld):
                for key in queue:
                    if batch.stopped:
                        return
                    await self._settle(batch, provider, gate, key, requests[key], 0 if urgent else 1)

        try:
            await asyncio.gather(*(work() for _worker in range(workers)))
        except BaseException as error:  # whatever it was, nobody may be left waiting
            batch.stop(SansoError(_("Judging stopped unexpectedly: {cause}", cause=repr(error))))
        batch.idle.set()
        if batch.done:
            return
        # Only the cap leaves requests over. Every reply that was paid for is in the cache by now.
        if batch.budget.resumable:
            batch.budget.pause(resume)
        else:
            batch.stop(CapReached(batch.budget.spent))

    async def _settle(
        self, batch: RunningBatch, provider: Provider, gate: Gate, key: str, request: Request, priority: int
    ) -> None:
        while key in self._flights:  # another job is already paying for this
            await self._flights[key].wait()
        if reply := self.cache.get([key]).get(key):
            batch.cached += 1
            batch.settle(key, reply)
            return
        self._flights[key] = asyncio.Event()
        try:
            outcome = await ask(provider, gate, batch, request, priority)
            if isinstance(outcome, Reply):
                self.cache.put(key, outcome)
            elif outcome:
                with self._failures_lock:
                    self._failures[key] = outcome
            if outcome:
                batch.settle(key, outcome)
        finally:
            self._flights.pop(key).set()


def runner() -> Runner:
    """This process's runner."""
    return _runner_in(settings.home())


_runner_in = cached({}, condition=threading.Condition())(Runner)

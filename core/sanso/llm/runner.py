"""The one place that calls models. It runs on its own thread, so jobs outlive pages."""

import asyncio
import math
import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache, partial
from itertools import islice
from pathlib import Path

from cachetools import LRUCache, TTLCache, cached

from sanso.base import settings
from sanso.base.errors import SansoError, redact
from sanso.base.i18n import _, current, speaking
from sanso.base.text import storable
from sanso.domain.identity import ModelIdentity
from sanso.llm.account import Account
from sanso.llm.budget import CapReached, current_budget
from sanso.llm.cache import Cache
from sanso.llm.catalogue import may_cut_prompts
from sanso.llm.gate import Gate
from sanso.llm.marks import Marks
from sanso.llm.order import prefix_order
from sanso.llm.prices import saved_concurrency
from sanso.llm.providers.base import Provider, ProviderError, Trouble
from sanso.llm.request import Failure, Reply, Request, Unreadable, is_bare_json, parameters_of
from sanso.llm.retries import Caller, Withheld
from sanso.llm.running import RunningBatch
from sanso.llm.window import Window

CONCURRENCY = 128
_CHARACTERS_IN_FLIGHT = 32_000_000
"""Each call holds several copies of its prompt, and evidence can make that megabytes."""
_LONGEST_RAW = 4000
_REPLIES_TO_LEARN_FROM = 200
_WINDOW_SECONDS = 900
"""A server can be restarted with another window."""


class Runner:
    def __init__(self, folder: Path) -> None:
        self.cache = Cache(folder)
        self._gates: dict[ModelIdentity, Gate] = defaultdict(Gate)
        self._windows: TTLCache[ModelIdentity, Window] = TTLCache(64, _WINDOW_SECONDS)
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
        found, names = self.cache.get(requests), provider.former_names
        if "service_tier" in parameters_of(requests.values()):
            names = (*names, str(provider.identity))
        for name in names:
            former = {
                request.former_key(name): key
                for key, request in requests.items()
                # A request under a key of its own wants a fresh reply.
                if key not in found and key == request.key(provider.identity)
            }
            found |= {former[key]: reply for key, reply in self.cache.get(former).items()}
        return {key: reply for key, reply in found.items() if _is_still_readable(reply, requests[key])}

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
        known, budget = self._cached(provider, requests), current_budget()
        earlier = (reply.usage for reply in islice(known.values(), _REPLIES_TO_LEARN_FROM))
        account = Account(provider, parameters_of(requests.values()), earlier)
        batch = RunningBatch(len(requests), known, budget, account)
        unpaid = {key: request for key, request in requests.items() if key not in known}
        if not unpaid:
            batch.idle.set()
            return batch
        budget.require_enforceable(account.price, provider.model)
        budget.add(account)
        with self._failures_lock:
            for key in unpaid:
                self._failures.pop(key, None)
        asked, saved = concurrency or budget.concurrency, saved_concurrency(provider)
        # The saved number holds for all jobs together, and one that was asked for holds for this job.
        capacity = provider.capacity or (None if asked else saved) or math.inf
        fitting = 1 + _CHARACTERS_IN_FLIGHT // (1 + max(len(r.subject.text) for r in unpaid.values()))
        workers = int(min(asked or saved or min(CONCURRENCY, fitting), capacity, len(unpaid)))
        language = current()

        def start() -> None:
            batch.idle.clear()
            rest = {key: request for key, request in unpaid.items() if key not in batch.outcomes}
            with speaking(language):  # the loop's task inherits it
                running = self._run(batch, rest, workers, capacity, urgent, start)
                asyncio.run_coroutine_threadsafe(running, self._loop)

        start()
        return batch

    async def _run(
        self,
        batch: RunningBatch,
        requests: Mapping[str, Request],
        workers: int,
        capacity: float,
        urgent: bool,
        resume: Callable[[], None],
    ) -> None:
        provider = batch.account.provider
        gate = self._gates[provider.identity]
        gate.capacity = capacity
        gate.open_for(batch)
        marks = Marks(requests.values() if provider.needs_marks else ())
        caller = Caller(provider, gate, batch, marks, priority=0 if urgent else 1)
        window = self._window_of(provider)
        longest = cache(lambda: max(requests.values(), key=lambda request: request.tokens))
        queue = prefix_order(requests, workers)

        async def work() -> None:
            try:
                for key in queue:
                    if batch.stopped:
                        return
                    await self._settle(caller, key, requests[key], window, longest)
                    marks.settled(requests[key])
            except Withheld:
                pass
            except SansoError as error:
                batch.stop(error)

        try:
            await provider.confirm()
            await asyncio.gather(*(work() for _worker in range(workers)))
        except SansoError as error:
            batch.stop(error)
        except BaseException as error:  # whatever it was, nobody may be left waiting
            batch.stop(SansoError(_("Judging stopped unexpectedly: {cause}", cause=repr(error))))
        batch.idle.set()
        if batch.done:
            return
        # Only the cap leaves requests over. Every reply that was paid for is in the cache by now.
        if batch.budget.resumable or batch.budget.spent < batch.budget.limit:
            batch.budget.pause(resume)
        else:
            batch.stop(CapReached(batch.budget.spent))

    def _window_of(self, provider: Provider) -> Window | None:
        if not may_cut_prompts(provider):
            return None
        known = self._windows.get(provider.identity)
        if known is None or known.cut_to:  # whoever was told of a cut may have enlarged the window
            known = self._windows[provider.identity] = Window()
        return known

    async def _settle(
        self,
        caller: Caller,
        key: str,
        request: Request,
        window: Window | None,
        longest: Callable[[], Request],
    ) -> None:
        batch = caller.batch
        while key in self._flights:  # another job is already paying for this
            await self._flights[key].wait()
        if (reply := self.cache.get([key]).get(key)) and _is_still_readable(reply, request):
            batch.cached += 1
            batch.settle(key, reply)
            return
        self._flights[key] = asyncio.Event()
        try:
            outcome = await _answer(caller, request, window, longest)
            if isinstance(outcome, Reply):
                self.cache.put(key, outcome)
            else:
                with self._failures_lock:
                    self._failures[key] = outcome
            with suppress(SansoError):  # the next call reports a damaged file
                batch.budget.reread()
            batch.settle(key, outcome)
        finally:
            self._flights.pop(key).set()


async def _answer(
    caller: Caller, request: Request, window: Window | None, longest: Callable[[], Request]
) -> Reply | Failure:
    """A reply counts only if the right model gave it, and read the whole prompt."""
    outcome = await caller.ask(request)
    if isinstance(outcome, ProviderError):
        return _failure(str(outcome), outcome.raw)
    await caller.provider.confirm()
    count = outcome.usage.input
    if window and await window.was_cut(request, count, longest, partial(_measure, caller)):
        cause = _("This work is too long for the model: the server read only {n:,} tokens.", n=count)
        return _failure(cause, outcome.text)
    return outcome


async def _measure(caller: Caller, request: Request) -> float:
    outcome = await caller.ask(request, measuring=True)
    if isinstance(outcome, Reply):
        return outcome.usage.input or math.inf
    if outcome.usage and outcome.usage.input:
        return outcome.usage.input
    if outcome.trouble is Trouble.REJECTED:
        return math.inf
    raise outcome


def _failure(message: str, raw: str) -> Failure:
    return Failure(message, storable(redact(raw))[:_LONGEST_RAW])


def _is_still_readable(reply: Reply, request: Request) -> bool:
    """An earlier release cached replies whose only score was a draft. Bare JSON needs no second look."""
    if not is_bare_json(reply.text):
        try:
            request.question.read(reply.text)
        except Unreadable:
            return False
    return True


def runner() -> Runner:
    """This process's runner."""
    return _runner_in(settings.home())


_runner_in = cached({}, condition=threading.Condition())(Runner)

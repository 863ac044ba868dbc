"""What a piece of work has spent, and how it is held to a cap."""

import asyncio
import math
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.usage import Usage
from sanso.llm.prices import Price, checked_cap, dollars, saved_cap
from sanso.llm.request import Request

TYPICAL_REPLY_TOKENS = 300


class CapReached(SansoError):
    def __init__(self, spent: float) -> None:
        super().__init__(
            _(
                "Paused at the spending cap, with {spent} spent. Run it again to go on: "
                "the verdicts that have arrived cost nothing.",
                spent=dollars(spent),
            )
        )


class Budget:
    """Shared by all the calls of one task or preview.

    At the cap, a `resumable` budget's jobs wait for `resume`. Any other's stop with `CapReached`.
    """

    def __init__(self, cap: float | None, resumable: bool = False, concurrency: int | None = None) -> None:
        if concurrency is not None and concurrency < 1:
            raise SansoError(_("Concurrency must be at least 1."))
        self.concurrency = concurrency
        """The most calls in flight. None leaves that to the runner."""
        self.limit, self.resumable = checked_cap(cap) or math.inf, resumable
        self.spent = 0.0
        self._calls = self._in_flight = 0
        self._reserved = 0.0
        self._unpriced = self._guessed = False
        self._landed = asyncio.Event()
        self._paused: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    @property
    def paused(self) -> bool:
        return bool(self._paused)

    @property
    def summary(self) -> str:
        """Empty until a call has been answered."""
        return cost_text(None if self._unpriced else self.spent, self._guessed) if self._calls else ""

    def require_enforceable(self, price: Price | None, model: str) -> None:
        if price is None and self.limit < math.inf:
            raise SansoError(
                _(
                    "The price of {model} is unknown, so the spending cap cannot work. "
                    "Set its price, in the sidebar or with `sanso price`.",
                    model=model,
                )
            )

    async def wait_for_room(self) -> bool:
        """False at the cap. Calls in flight count at their likely cost, so that few can overshoot it."""
        while self._in_flight and self.spent + self._reserved >= self.limit:
            self._landed.clear()
            await self._landed.wait()
        return self.spent < self.limit

    @contextmanager
    def call(self, request: Request, price: Price | None) -> Iterator[Callable[[Usage], None]]:
        """Sets money aside while a call is in flight, and gives the function that charges for it."""
        likely = Usage(request.subject.tokens + request.question.tokens, TYPICAL_REPLY_TOKENS)
        held = max(price.of(likely), self.spent / max(self._calls, 1)) if price else 0

        def charge(usage: Usage) -> None:
            counted = usage != Usage()  # some servers report no tokens, which does not make a call free
            self._calls += 1
            self._unpriced |= price is None
            self._guessed |= not counted
            self.spent += price.of(usage if counted else likely) if price else 0

        self._in_flight += 1
        self._reserved += held
        try:
            yield charge
        finally:
            self._in_flight -= 1
            self._reserved -= held
            self._landed.set()

    def pause(self, go_on: Callable[[], None]) -> None:
        with self._lock:
            if self.spent >= self.limit:
                self._paused.append(go_on)
                return
        go_on()  # it was resumed in the meantime

    def resume(self, more: float | None) -> None:
        """Allow `more` dollars from here, or any amount. A second click allows no more than the first."""
        with self._lock:
            waiting, self._paused = self._paused, []
            if waiting:
                self.limit = self.spent + (checked_cap(more) or math.inf)
        for go_on in waiting:
            go_on()


def cost_text(cost: float | None, rough: bool = False) -> str:
    if cost is None:
        return _("cost: unknown")
    return _("cost: about {cost}", cost=dollars(cost)) if rough else _("cost: {cost}", cost=dollars(cost))


def usage_text(calls: int, usage: Usage) -> str:
    text = _(
        "Calls: {calls:,} · tokens: {input:,} in, {output:,} out",
        calls=calls,
        input=usage.input,
        output=usage.output,
    )
    if usage.cached or usage.reasoning:
        parts = _(
            "({cached:,} cached, {reasoning:,} reasoning)", cached=usage.cached, reasoning=usage.reasoning
        )
        return f"{text} {parts}"
    return text


_current: ContextVar[Budget | None] = ContextVar("budget", default=None)


@contextmanager
def spending(budget: Budget | None) -> Iterator[None]:
    """Every job that is submitted inside draws on this budget, however deep the code that submits it."""
    token = _current.set(budget)
    try:
        yield
    finally:
        _current.reset(token)


def current_budget() -> Budget:
    return _current.get() or Budget(saved_cap())

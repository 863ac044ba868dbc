"""What a piece of work has spent, and how it is held to a cap."""

import asyncio
import math
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.usage import Usage
from sanso.llm.account import Account
from sanso.llm.prices import Price, checked_cap, checked_concurrency, dollars, saved_cap
from sanso.llm.request import Request

_REREAD_SECONDS = 0.05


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

    def __init__(
        self,
        cap: float | None = None,
        resumable: bool = False,
        concurrency: int | None = None,
        announce: Callable[[str], None] | None = None,
    ) -> None:
        """Without a `cap`, it follows the saved one, also when that changes. Infinity is no cap."""
        self.concurrency = checked_concurrency(concurrency)
        """The most calls in flight. None leaves that to the runner."""
        self.resumable = resumable
        self.announce = announce
        """Hears the estimate of each batch before it starts."""
        self._follows_saved = cap is None
        self._allowance = (saved_cap() if cap is None else checked_cap(cap)) or math.inf
        self._spent_at_resume = self._reread_at = 0.0
        self._accounts: list[Account] = []
        self._landed = asyncio.Event()
        self._paused: list[Callable[[], None]] = []
        self._lock = threading.Lock()

    @property
    def limit(self) -> float:
        return self._spent_at_resume + self._allowance

    @property
    def spent(self) -> float:
        return sum(account.spent for account in self._accounts)

    @property
    def paused(self) -> bool:
        return bool(self._paused)

    @property
    def _is_idle(self) -> bool:
        return not any(account.in_flight for account in self._accounts)

    @property
    def summary(self) -> str:
        """Empty until a call has been paid for."""
        charged = [account for account in self._accounts if account.is_charged]
        if not charged:
            return ""
        cost = self.spent if all(account.price for account in charged) else None
        return cost_text(cost, rough=any(account.guessed != Usage() for account in charged))

    def add(self, account: Account) -> None:
        self._accounts.append(account)

    def require_enforceable(self, price: Price | None, model: str) -> None:
        if price is None and self.limit < math.inf:
            raise SansoError(
                _(
                    "The price of {model} is unknown, so the spending cap cannot work. "
                    "Set its price, in the sidebar or with `sanso price`.",
                    model=model,
                )
            )

    def has_room(self, account: Account, request: Request) -> bool:
        """Only a call that goes alone may pass the cap, so a job overspends by at most one call."""
        if self.limit == math.inf:
            return True
        if self._is_idle:
            return self.spent < self.limit
        others = sum(other.reserved() for other in self._accounts if other is not account)
        return self.spent + others + account.reserved(request) <= self.limit

    async def wait_for_room(self, account: Account, request: Request) -> bool:
        """False at the cap."""
        while True:
            self.reread()
            self.require_enforceable(account.price, account.provider.model)
            if self.has_room(account, request):
                return True
            if self._is_idle:
                return False
            self._landed.clear()
            await self._landed.wait()

    @contextmanager
    def call(self, account: Account, request: Request) -> Iterator[None]:
        """Sets money aside while a call is in flight."""
        try:
            with account.reserving(request):
                yield
        finally:
            self._landed.set()

    def reread(self) -> None:
        """Take up a cap or a price that was saved meanwhile."""
        if time.monotonic() - self._reread_at < _REREAD_SECONDS:
            return
        self._reread_at = time.monotonic()
        if self._follows_saved:
            self._allowance = saved_cap() or math.inf
        for account in self._accounts:
            account.reread_price()

    def pause(self, go_on: Callable[[], None]) -> None:
        with self._lock:
            if self.spent >= self.limit:
                self._paused.append(go_on)
                return
        go_on()  # it was resumed in the meantime

    def resume(self) -> None:
        """Allow the cap's amount again. A second click allows no more than the first."""
        self._reread_at = 0
        self.reread()
        with self._lock:
            waiting, self._paused = self._paused, []
            if waiting:
                self._spent_at_resume = self.spent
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
    return _current.get() or Budget()

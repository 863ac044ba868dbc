"""What one batch's calls have cost, and what those in flight may cost."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sanso.domain.usage import Usage
from sanso.llm.prices import price_of
from sanso.llm.providers.base import Provider
from sanso.llm.request import Request

_LONGEST_REPLY_TOKENS = 100_000
_CALLS_PER_REPLY_SEEN = 4
"""The first replies to arrive are the shortest, so each vouches for only a few calls."""


class Account:
    """It keeps tokens and not dollars, so a price that is corrected applies to the whole job."""

    def __init__(self, provider: Provider, parameters: Mapping[str, Any], earlier: Iterable[Usage]) -> None:
        """`earlier` is what the batch's cached replies took."""
        self.provider, self._parameters = provider, parameters
        self.price = price_of(provider, parameters)
        self.calls = self.in_flight = 0
        self.usage = Usage()
        """As the server reported it."""
        self.guessed = Usage()
        """For calls that timed out, or whose tokens the server did not count."""
        self.uncounted = False
        self._largest, self._seen, self._tokens_in_flight = Usage(), 0, 0
        for usage in earlier:
            self._learn(usage)

    @property
    def spent(self) -> float:
        return self.price.of(self.usage + self.guessed) if self.price else 0.0

    @property
    def is_charged(self) -> bool:
        return bool(self.calls) or self.guessed != Usage()

    def reread_price(self) -> None:
        self.price = price_of(self.provider, self._parameters)

    def reserved(self, *further: Request) -> float:
        """For the calls in flight and `further` ones: the dearest seen for each, or else the worst."""
        calls = self.in_flight + len(further)
        if not (calls and self.price):
            return 0.0
        tokens = (self._tokens_in_flight + sum(request.tokens for request in further)) // calls
        tokens = max(tokens, self._largest.input)
        limit = self._parameters.get("max_completion_tokens") or self._parameters.get("max_tokens")
        worst = Usage(tokens, limit if isinstance(limit, int) else _LONGEST_REPLY_TOKENS)
        dearest = Usage(tokens, self._largest.output, written=self._largest.written)
        vouched = min(calls, _CALLS_PER_REPLY_SEEN * self._seen)
        return vouched * self.price.of(dearest) + (calls - vouched) * self.price.of(worst)

    @contextmanager
    def reserving(self, request: Request) -> Iterator[None]:
        self.in_flight += 1
        self._tokens_in_flight += request.tokens
        try:
            yield
        finally:
            self.in_flight -= 1
            self._tokens_in_flight -= request.tokens

    def charge(self, request: Request, usage: Usage) -> None:
        self.calls += 1
        self.usage += usage
        if usage == Usage():
            self.uncounted = True
            usage = self.guess(request)
        self._learn(usage)

    def guess(self, request: Request) -> Usage:
        """Charge for a call that is billed though no count came back."""
        usage = Usage(request.tokens, self._largest.output or request.question.reply_tokens)
        self.guessed += usage
        return usage

    def _learn(self, usage: Usage) -> None:
        if usage != Usage():
            self._seen += 1
            self._largest = Usage(
                input=max(self._largest.input, usage.input),
                output=max(self._largest.output, usage.output),
                written=max(self._largest.written, usage.written),
            )

"""Calls to one model: what they would take, and starting them. Nothing else starts a call."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple, Self

from sanso.base.i18n import ngettext
from sanso.base.progress import Progress
from sanso.domain.usage import Usage
from sanso.llm.budget import cost_text, current_budget
from sanso.llm.prices import Price, price_of
from sanso.llm.providers.base import Provider
from sanso.llm.request import Failure, Reply, Request, parameters_of
from sanso.llm.runner import runner
from sanso.llm.running import RunningBatch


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

    def text(self, price: Price | None) -> str:
        cost = self.cost(price)
        size = ngettext(
            "{n} call, about {input:,} tokens in and {output:,} out",
            "{n} calls, about {input:,} tokens in and {output:,} out",
            self.calls,
            input=round(self.input_tokens, -2),
            output=round(self.output_tokens, -2),
        )
        return f"{size} ({cost_text(cost, rough=bool(cost))})"


@dataclass(frozen=True)
class Batch:
    provider: Provider
    requests: Mapping[str, Request]
    """By key."""

    @classmethod
    def of(cls, provider: Provider, requests: Iterable[Request]) -> Self:
        return cls(provider, {request.key(provider.identity): request for request in requests})

    @property
    def price(self) -> Price | None:
        """At the service tier that its requests ask for."""
        return price_of(self.provider, parameters_of(self.requests.values()))

    def known(self) -> dict[str, Reply | Failure]:
        """Cached replies, and the latest failure of the others."""
        return runner().known(self.provider, self.requests)

    def estimate(self) -> Estimate:
        return estimate(self.requests, self.known())

    def start(self, *, concurrency: int | None = None, urgent: bool = False) -> RunningBatch:
        """What it gives can be waited for and cancelled. `urgent` calls, which someone watches, go first."""
        announce = current_budget().announce
        if announce and (expected := self.estimate()).calls:
            announce(f"{self.provider.model}: {expected.text(self.price)}")
        return runner().submit(self.provider, self.requests, concurrency=concurrency, urgent=urgent)

    def run(
        self, progress: Progress | None = None, *, concurrency: int | None = None, urgent: bool = True
    ) -> RunningBatch:
        """Pay for what is missing and wait for it. Raises if the calls are stopped."""
        running = (progress or Progress()).follow(self.start(concurrency=concurrency, urgent=urgent))
        running.wait()
        if running.stopped:
            raise running.stopped
        return running


def estimate(requests: Mapping[str, Request], known: Mapping[str, Reply | Failure]) -> Estimate:
    unpaid = [request for key, request in requests.items() if not isinstance(known.get(key), Reply)]
    tokens = sum(request.tokens for request in unpaid)
    # A reasoning model writes many times the usual, and only its own replies can show that.
    seen = [reply.usage.output for reply in known.values() if isinstance(reply, Reply) and reply.usage.output]
    usual = sum(request.question.reply_tokens for request in unpaid)
    written = len(unpaid) * (sum(seen) // len(seen)) if seen else usual
    return Estimate(len(unpaid), len(requests) - len(unpaid), tokens, written)

"""What calls cost, the cap on it and the replies already paid for, for the pages and the command line."""

from sanso.llm import prices
from sanso.llm.batch import Batch, Estimate
from sanso.llm.budget import Budget, cost_text, spending, usage_text
from sanso.llm.cache import Cache
from sanso.llm.prices import Price, dollars, price_of, saved_cap
from sanso.llm.providers import Provider
from sanso.llm.runner import CONCURRENCY, runner
from sanso.llm.running import RunningBatch

__all__ = [
    "CONCURRENCY",
    "Batch",
    "Budget",
    "Estimate",
    "RunningBatch",
    "cache",
    "cost_text",
    "dollars",
    "price_of",
    "prices",
    "save_price_and_cap",
    "saved_cap",
    "spending",
    "usage_text",
]


def cache() -> Cache:
    return runner().cache


def save_price_and_cap(provider: Provider, price: Price | None, cap: float | None) -> None:
    """Neither is saved if the cap could not work. The list price goes on following the list."""
    listed = prices.list_price(provider)
    if cap is not None:
        Budget(cap).require_enforceable(price or listed, provider.model)
    prices.set_price(provider, None if price == listed else price)
    prices.save_cap(cap)

"""What calls cost, the limits on them and the replies already paid for, for the pages and the commands."""

from typing import Literal, NamedTuple

from sanso.llm import prices
from sanso.llm.batch import Batch, Estimate
from sanso.llm.budget import Budget, cost_text, spending, usage_text
from sanso.llm.cache import CacheSize
from sanso.llm.prices import (
    Price,
    dollars,
    price_from,
    price_of,
    save_cap,
    save_concurrency,
    saved_cap,
    saved_concurrency,
    set_price,
)
from sanso.llm.providers import Provider
from sanso.llm.runner import CONCURRENCY, runner
from sanso.llm.running import RunningBatch

__all__ = [
    "CONCURRENCY",
    "Batch",
    "Budget",
    "Estimate",
    "RunningBatch",
    "cache_problem",
    "cache_size",
    "clear_cache",
    "cost_text",
    "dollars",
    "price_from",
    "price_of",
    "pricing",
    "save_cap",
    "save_concurrency",
    "save_price_and_cap",
    "saved_cap",
    "saved_concurrency",
    "set_price",
    "spending",
    "usage_text",
]


class Pricing(NamedTuple):
    price: Price | None
    source: Literal["yours", "list", "unknown"]


def pricing(provider: Provider) -> Pricing:
    if own := prices.own_price(provider):
        return Pricing(own, "yours")
    listed = prices.list_price(provider)
    return Pricing(listed, "list" if listed else "unknown")


def save_price_and_cap(provider: Provider, price: Price | None, cap: float | None) -> None:
    """Neither is saved if the cap could not work. The list price goes on following the list."""
    listed = prices.list_price(provider)
    if cap is not None:
        Budget(cap).require_enforceable(price or listed, provider.model)
    set_price(provider, None if price == listed else price)
    save_cap(cap)


def cache_size() -> CacheSize:
    return runner().cache.size()


def clear_cache() -> None:
    runner().cache.clear()


def cache_problem() -> str:
    """Why replies cannot be kept on disk, or "" if they can."""
    return runner().cache.problem

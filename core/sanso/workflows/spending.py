"""What calls cost, and the cap on it, for the pages and the command line."""

from sanso.llm.batch import Estimate
from sanso.llm.budget import Budget, cost_text, spending, usage_text
from sanso.llm.prices import dollars, price_of, saved_cap

__all__ = ["Budget", "Estimate", "cost_text", "dollars", "price_of", "saved_cap", "spending", "usage_text"]

"""The ways a judge fails, found in its verdicts with no human rating."""

from sanso.analysis.health import gaps, quotes, retelling, scores
from sanso.analysis.health.finding import (
    KINDS,
    Excerpt,
    Finding,
    FindingKind,
    Health,
    Unchecked,
    kind_title,
)
from sanso.base.i18n import _
from sanso.domain.results import Results

__all__ = ["KINDS", "Excerpt", "Finding", "FindingKind", "Health", "Unchecked", "examine", "kind_title"]


def examine(results: Results, whole: Results | None = None) -> Health:
    """The checks that need no model. `results` may be a sample of `whole`, whose errors and names count."""
    whole = whole or results
    outcomes = [
        *gaps.errors(whole),
        *gaps.unread(results),
        *scores.halo(results),
        *scores.no_separation(results),
        *scores.saturated(results),
        *scores.unstable(results),
        *quotes.ungrounded(results),
        *scores.length_bias(results),
        *retelling.copied(results, whole.by_key),
        Unchecked("complaint", _("It takes a model check to read the rationales for meaning.")),
    ]
    return Health.of(outcomes, KINDS)

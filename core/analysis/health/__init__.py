"""The ways a judge fails, found in its verdicts with no model call and no human rating."""

from dataclasses import dataclass

from ..results import Results
from . import reasons, retelling, scores
from .finding import KINDS, Excerpt, Finding, Kind, Unchecked, kind_title

__all__ = ["KINDS", "Excerpt", "Finding", "Health", "Kind", "Unchecked", "examine", "kind_title"]

_CHECKS = (
    scores.halo,
    reasons.repeated_complaint,
    scores.no_separation,
    scores.saturated,
    scores.unstable,
    reasons.ungrounded,
    scores.length_bias,
    retelling.retold,
)


@dataclass(frozen=True)
class Health:
    findings: list[Finding]
    """The firm ones first."""
    unchecked: list[Unchecked]

    @property
    def passed(self) -> list[Kind]:
        """The checks that were made in full, and found nothing."""
        said = {finding.kind for finding in self.findings} | {check.kind for check in self.unchecked}
        return [kind for kind in KINDS if kind not in said]


def examine(results: Results) -> Health:
    outcomes = [outcome for check in _CHECKS for outcome in check(results)]
    findings = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
    return Health(
        sorted(findings, key=lambda finding: finding.tentative),
        [outcome for outcome in outcomes if isinstance(outcome, Unchecked)],
    )

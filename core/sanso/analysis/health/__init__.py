"""The ways a judge fails, found in its verdicts with no model call and no human rating."""

from collections.abc import Mapping
from dataclasses import dataclass

from sanso.analysis.health import reasons, retelling, scores
from sanso.analysis.health.finding import KINDS, Excerpt, Finding, FindingKind, Unchecked, kind_title
from sanso.domain.results import Results
from sanso.domain.works import Work

__all__ = ["KINDS", "Excerpt", "Finding", "FindingKind", "Health", "Unchecked", "examine", "kind_title"]


@dataclass(frozen=True)
class Health:
    findings: list[Finding]
    """The firm ones first."""
    unchecked: list[Unchecked]

    @property
    def passed(self) -> list[FindingKind]:
        """The checks that were made in full, and found nothing."""
        said = {finding.kind for finding in self.findings} | {check.kind for check in self.unchecked}
        return [kind for kind in KINDS if kind not in said]


def examine(results: Results, named: Mapping[str, Work] | None = None) -> Health:
    """Messages call a work by its label in `named`, if that is given."""
    named = named or results.by_key
    outcomes = [
        *scores.halo(results),
        *reasons.repeated_complaint(results, named),
        *scores.no_separation(results),
        *scores.saturated(results),
        *scores.unstable(results),
        *reasons.ungrounded(results),
        *scores.length_bias(results),
        *retelling.retold(results, named),
    ]
    findings = [outcome for outcome in outcomes if isinstance(outcome, Finding)]
    return Health(
        sorted(findings, key=lambda finding: finding.tentative),
        [outcome for outcome in outcomes if isinstance(outcome, Unchecked)],
    )

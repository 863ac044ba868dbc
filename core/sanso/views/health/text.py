"""What is said of health, probes and their calls, alike on the page, in the terminal and in the report."""

from collections import Counter
from collections.abc import Iterator, Mapping

import pandas as pd

from sanso.analysis.health import Finding, FindingKind, Health
from sanso.analysis.probing import Conclusion
from sanso.base.i18n import _
from sanso.judging.probes import probes
from sanso.llm.request import Failure, Reply

_MOST_EXCERPTS = 3


def nothing_found(health: Health) -> str:
    """In place of findings. It says how little that may mean."""
    passed, total = len(health.passed), len(health.passed) + len(health.unchecked)
    return _("No finding. Checks made in full: {passed} of {total}.", passed=passed, total=total)


def check_name(kind: FindingKind) -> str:
    """Neutral, since a finding's title beside a tick would read as if it had been found."""
    return {
        "errors": _("Completeness of verdicts"),
        "saturated": _("Variety of scores"),
        "no_separation": _("Gap to the references"),
        "halo": _("Correlation between criteria"),
        "unstable": _("Agreement between repeats"),
        "ungrounded": _("Accuracy of quotes"),
        "length_bias": _("Effect of length"),
        "retold": _("Overlap of rubric and works"),
        "complaint": _("Repeated complaints"),
    }[kind]


def failures(outcomes: Mapping[str, Reply | Failure], asked: int) -> str:
    """How many of the `asked` calls failed, and why. Empty if none did."""
    causes = Counter(outcome.message for outcome in outcomes.values() if isinstance(outcome, Failure))
    if not causes:
        return ""
    return _(
        "{failed:,} of {asked:,} calls failed. The commonest cause: {cause}",
        failed=causes.total(),
        asked=asked,
        cause=causes.most_common(1)[0][0],
    )


def health_lines(health: Health) -> Iterator[str]:
    if not health.findings:
        yield nothing_found(health)
    for finding in health.findings:
        size = f"n = {finding.n:,}, tentative" if finding.tentative else f"n = {finding.n:,}"
        yield f"{finding.kind} ({size}): {finding.message}"
        yield from _excerpt_lines(finding)
    for check in health.unchecked:
        yield f"Not checked in full, {check.kind}: {check.message}"
    if health.passed:
        yield f"Nothing found: {', '.join(health.passed)}"


def probe_lines(effects: pd.DataFrame, conclusions: Mapping[str, Conclusion]) -> Iterator[str]:
    for probe in probes():
        sound, message = conclusions[probe.name]
        yield f"{mark(sound)} {probe.title}: {message}"
        for row in effects[(effects["probe"] == probe.name) & (effects["moved"].abs() > 0)].to_dict(
            "records"
        ):
            yield f"    {row['criterion']}: {row['change']:+.2f} (noise ±{row['noise']:.2f}, n = {row['n']})"


def mark(sound: bool | None) -> str:
    return {True: "✓", False: "⚠", None: "?"}[sound]


def _excerpt_lines(finding: Finding) -> Iterator[str]:
    for excerpt in finding.excerpts[:_MOST_EXCERPTS]:
        words = " … ".join(excerpt.marks) or excerpt.text
        yield f"  {excerpt.criterion or 'rubric'}: {' '.join(words.split())}"
        yield from (f"    text: {' '.join(quote.split())}" for quote in excerpt.quotes)

"""What is plainly wrong with each criterion, found quickly enough to say after every edit."""

from collections import defaultdict

from sanso.analysis.health import Finding, kind_title, scores
from sanso.base.i18n import _, ngettext
from sanso.domain.results import Results, remembered


def problems(results: Results) -> dict[str, list[str]]:
    """Sentences, by criterion."""
    found = defaultdict(list)
    for name, errors in results.errors["criterion"].value_counts().items():
        if errors:
            found[str(name)].append(ngettext("{n} verdict is an error.", "{n} verdicts are errors.", errors))
    for finding in _findings(results):
        for name in finding.criteria:
            found[name].append(_("{finding}.", finding=kind_title(finding.kind)))
    return found


@remembered
def _findings(results: Results) -> list[Finding]:
    checked = *scores.saturated(results), *scores.unstable(results)
    return [found for found in checked if isinstance(found, Finding) and not found.tentative]

"""The health checks, for a reader who did not build the judge."""

from markupsafe import Markup

from sanso.analysis.health import FindingKind, kind_title
from sanso.base.i18n import _
from sanso.views.report import parts
from sanso.views.report.contents import Contents, cut
from sanso.views.shared.elements import badge, tag


def block(contents: Contents) -> Markup:
    health, works = contents.health, len(contents.evaluation.works)
    found = dict.fromkeys(finding.kind for finding in health.findings)
    unchecked = dict.fromkeys(kind_title(check.kind) for check in health.unchecked if check.kind not in found)
    lines = [_fault(contents, kind) for kind in found]
    for title, kinds in (
        (_("Looked for, and not found"), [kind_title(kind) for kind in health.passed]),
        (_("Could not be checked in full with this data"), list(unchecked)),
    ):
        lines += [tag("div", tag("b", title), parts.bullets(*kinds), css="check")] if kinds else []
    note = _("These look for known faults of judges in the verdicts. They cannot show that a judge is right.")
    part = _(
        "They read {part:,} of the {whole:,} works, drawn at random.", part=contents.examined, whole=works
    )
    return parts.block(
        _("Automatic checks"), note, parts.aside(part if contents.examined < works else ""), *lines
    )


def _fault(contents: Contents, kind: FindingKind) -> Markup:
    findings = [finding for finding in contents.health.findings if finding.kind == kind]
    messages = [
        cut(finding.message, 600)
        for finding in findings
        # A repeated complaint is named by a word from the rationales.
        if contents.disclosure.quotes or not (kind == "halo" and finding.excerpts)
    ]
    return tag(
        "div",
        tag("b", "⚠ ", kind_title(kind)),
        badge(_("few works")) if all(finding.tentative for finding in findings) else None,
        *(tag("p", message) for message in messages),
        css="check found",
    )

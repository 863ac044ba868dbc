"""The health checks, for a reader who did not build the judge."""

from markupsafe import Markup

from sanso.analysis.health import FindingKind, kind_title
from sanso.base.i18n import _
from sanso.views.health import text
from sanso.views.report import parts
from sanso.views.report.contents import Contents, cut
from sanso.views.shared.elements import badge, join, muted, tag

_LONGEST = 600


def block(contents: Contents) -> Markup:
    health, works = contents.health, len(contents.evaluation.works)
    found = dict.fromkeys(finding.kind for finding in health.findings)
    lines = [_fault(contents, kind) for kind in found] or [tag("p", text.nothing_found(health))]
    unchecked = [
        join([text.check_name(check.kind), tag("div", muted(cut(check.message, _LONGEST)))])
        for check in health.unchecked
    ]
    for title, items in (
        (_("Looked for, and not found"), [kind_title(kind) for kind in health.passed]),
        (_("Not checked in full"), unchecked),
    ):
        lines += [tag("div", tag("b", title), parts.bullets(*items), css="check")] if items else []
    note = _("These look for known faults of judges in the verdicts. They cannot show that a judge is right.")
    part = _(
        "They read {part:,} of the {whole:,} works, drawn at random.", part=contents.examined, whole=works
    )
    return parts.block(
        _("Automatic checks"), note, parts.aside(part if contents.examined < works else ""), *lines
    )


def _fault(contents: Contents, kind: FindingKind) -> Markup:
    findings = [finding for finding in contents.health.findings if finding.kind == kind]
    return tag(
        "div",
        tag("b", "⚠ ", kind_title(kind)),
        badge(_("few works")) if all(finding.tentative for finding in findings) else None,
        *(tag("p", cut(finding.message, _LONGEST)) for finding in findings),
        css="check found",
    )

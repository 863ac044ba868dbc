"""The references' expectations, and what came of each."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from sanso.base.i18n import _
from sanso.domain.expectations import ExpectationResult
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from sanso.views.shared.elements import badge, join, muted, pick, table, tag


def outcome_table(
    outcomes: Sequence[ExpectationResult], works: Mapping[str, Work], rubric: Rubric, removable: bool = False
) -> Markup:
    """Failures first, each with the words that offend."""
    chips = {
        "fail": tag("span", _("Failed"), css="chip requirement-no"),
        "unchecked": tag("span", _("not checked"), css="chip absent"),
        "pass": tag("span", _("Met"), css="chip requirement-yes"),
    }
    rows = []
    for expectation, status, detail, quotes in sorted(outcomes, key=lambda o: list(chips).index(o.status)):
        quoted = (tag("blockquote", quote, badge(rubric.label(name))) for name, quote in quotes)
        rows.append([
            pick(works[expectation.work].label, work=expectation.work),
            join([expectation.describe(rubric), tag("div", muted(detail)), *quoted]),
            chips[status],
            pick(_("Remove"), css="action", remove=expectation.id) if removable else "",
        ])  # fmt: skip
    return table([_("Reference work"), _("Expectation"), _("Result"), ""], rows)

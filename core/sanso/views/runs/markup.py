"""A run's works as a list, and what was said about them."""

from collections.abc import Sequence

from markupsafe import Markup

from sanso.base.i18n import _, ngettext
from sanso.domain.judge import context_of
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, clipped, count_characters
from sanso.views.shared.elements import badge, join, muted, table, tag, work_name

_CELL = 70


def works_table(works: Sequence[Work], rubric: Rubric, with_feedback: bool) -> Markup:
    context = [field.label or name for name, field in rubric.context.items()]
    header = [_("Work"), _("Characters"), *context, *([_("Feedback")] if with_feedback else []), _("Opening")]
    rows = [
        [
            work_name(work),
            _length(work),
            *(_context_cell(work, name, value) for name, value in context_of(work, rubric).items()),
            *([_feedback_cell(work)] if with_feedback else []),
            muted(clipped(work.text, _CELL)),
        ]
        for work in works
    ]
    return table(header, rows, "listing")


def number(count: int, with_unit: str) -> Markup:
    """A phone shows no header, so there a number comes with its unit."""
    return tag("span", tag("span", f"{count:,}"), css="number", data_with_unit=with_unit)


def _length(work: Work) -> Markup:
    count = count_characters(work.text)
    return number(count, ngettext("{n} character", "{n} characters", count))


def _context_cell(work: Work, name: str, value: str) -> object:
    if name in work.corrections:
        return join([clipped(value, _CELL) or muted(_("none recorded")), badge(_("corrected"))])
    if work.input(name):
        return clipped(value, _CELL)
    return muted(join([clipped(value, 30), badge(_("default"))]) if value else _("none recorded"))


def _feedback_cell(work: Work) -> Markup | None:
    comment = next((said.comment for said in work.feedback if said.comment), "")
    marks = dict.fromkeys(clipped(f"{said.name}: {said.value}", 40) for said in work.feedback)
    return tag("span", *map(badge, marks), clipped(comment, _CELL), css="feedback") if marks else None

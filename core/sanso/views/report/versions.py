"""Two versions side by side, or why they cannot be."""

from markupsafe import Markup

from sanso.analysis.comparison import Comparison
from sanso.analysis.intervals import FEWEST
from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain.rubric import layer_title
from sanso.views.comparison import charts, works
from sanso.views.comparison import markup as tables
from sanso.views.comparison import text as words
from sanso.views.report import parts
from sanso.views.report.contents import with_titles
from sanso.views.shared.elements import join, muted, tag

MOST_DIFFERENCES = 12
MOST_WORKS = 20


def section(comparison: Comparison) -> Markup:
    if comparison.kind == "refused":
        lead = _("If the judge changes along with the works, a difference in scores means nothing.")
        advice = tag("p", _("To compare them, judge both with the same rubric, model and inputs."))
        return parts.section(
            _("Why there is no winner"), lead, _differences(comparison), advice, name="versions"
        )
    before, after = comparison.names
    lead = _("Each change is {after} minus {before}.", before=before, after=after)
    blocks = [
        _quality(comparison),
        _works(comparison),
        _differences(comparison) if comparison.kind == "judge" else None,
    ]
    if comparison.requirements.names:
        blocks.append(parts.block(layer_title("requirement"), "", tables.requirement_table(comparison)))
    if comparison.diagnostics:
        blocks.append(parts.folded(_("Changes in traits"), tables.change_table(comparison, "diagnostic")))
    return parts.section(_("Side by side"), lead, *blocks, name="versions")


def _quality(comparison: Comparison) -> Markup | None:
    change = comparison.quality
    if change.before is None or change.after is None:
        return None
    cards = [
        _card(name, two_places(mean), _("Quality mean") + words.on_scale(comparison, comparison.scale))
        for name, mean in zip(comparison.names, (change.before, change.after), strict=True)
    ]
    cards.append(_card(_("Change"), words.signed(change.delta), words.count_text(change)))
    title, table = _("Change by criterion"), tables.change_table(comparison)
    plots = [parts.chart(plot, title) for plot in charts.change_plots(comparison)]
    if not plots:
        return join([tag("div", *cards, css="cards"), parts.folded(title, table)])
    key = _("A filled dot is a change beyond chance. A hollow dot could be chance.")
    return join([
        tag("div", *cards, css="cards"),
        parts.block(title, key, *plots),
        parts.folded(_("The figures behind the chart"), table),
    ])  # fmt: skip


def _works(comparison: Comparison) -> Markup | None:
    """Where they are few enough to be read one by one."""
    found = works.of_same_works(comparison.sides) if comparison.same_works else works.of_pairs(comparison)
    if not 0 < len(found.lines) <= (MOST_WORKS if comparison.same_works else FEWEST - 1):
        return None
    titled = {work.key: work for side in comparison.sides for work in with_titles(side).works}
    table = works.as_html(found, lambda work: works.plain_name(titled[work.key]))
    return parts.block(_("Scores per work"), "", table)


def _card(title: str, figure: str, note: str) -> Markup:
    return tag("div", muted(title), tag("strong", figure), muted(note), css="card")


def _differences(comparison: Comparison) -> Markup | None:
    """Only their names: the details hold the works' inputs and the whole rubric."""
    names = [difference.summary for difference in comparison.differences]
    if not names:
        return None
    rest = len(names) - MOST_DIFFERENCES
    more = _("and {n:,} more", n=rest) if rest > 0 else ""
    return parts.block(_("What differs in the judging"), "", parts.bullets(*names[:MOST_DIFFERENCES], more))

"""A comparison's answer, its tables, and its pairs side by side."""

import math
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from sanso.analysis.comparison import Comparison
from sanso.analysis.differences import seen_by
from sanso.analysis.intervals import Interval
from sanso.analysis.requirements import Flip
from sanso.base.i18n import _, ngettext
from sanso.domain.evaluation import short_names
from sanso.domain.pairing import Pair
from sanso.domain.prompts import Version
from sanso.domain.rubric import LAYERS, Layer
from sanso.domain.rubric.diff import Change
from sanso.domain.scale import Scale
from sanso.domain.works import Work, count_characters, shortened
from sanso.views.comparison import text as words
from sanso.views.comparison.notes import notes
from sanso.views.scores.markup import chip
from sanso.views.scores.reading import fields, in_conversation, placed_inputs, reasons
from sanso.views.shared import coverage
from sanso.views.shared.elements import badge, breakable, join, muted, pick, table, tag
from sanso.views.tuning.markup import change_list, text_diff


def answer(comparison: Comparison) -> Markup:
    """The verdict, its sentence, and what must be known before believing it."""
    items = [tag("li", note) for note in notes(comparison)]
    return tag(
        "div",
        tag("div", tag("strong", words.title(comparison)), _warnings(comparison)),
        tag("p", words.sentence(comparison)),
        tag("ul", *items, css="muted") if items else None,
        css=f"answer {comparison.verdict}",
    )


def difference_list(comparison: Comparison) -> Markup:
    """How the judges differ. Long lists of pairs are cut."""
    return join(
        change_list([Change(found.summary, found.before, found.after)])
        if found.kind == "rubric"
        else tag(
            "div",
            tag("b", found.summary),
            _columns(
                comparison,
                (tag("p", shortened(text, 4000) or _("none")) for text in (found.before, found.after)),
            ),
            css="change",
        )
        for found in comparison.differences
    )


def overview_table(comparisons: Sequence[Comparison]) -> Markup:
    """Several versions against one baseline, each a button that opens it."""
    _baseline, *names = short_names([comparisons[0].before, *(each.after for each in comparisons)])
    rows = [
        [
            pick(name, version=each.after.run.id),
            *_figures(each.quality, each.scale),
            join([words.title(each), _warnings(each)]),
        ]
        for name, each in zip(names, comparisons, strict=True)
    ]
    return table([_("Version"), *_header(_("Baseline"), _("Mean")), ""], rows, "changes")


def change_table(comparison: Comparison, layer: Layer = "quality") -> Markup:
    """Each criterion's means, change, interval and n. Diagnostics are described, never graded."""

    def said(change: Interval) -> object:
        word = words.finding(comparison, layer, change)
        if layer == "quality" and comparison.can_name_winner:
            return badge(word, comparison.outcome(change))
        return word if change.direction else muted(word)

    cells = (
        [
            breakable(row.label) if row.name else tag("b", row.label),
            *_figures(row.change, scale),
            said(row.change),
        ]
        for scale, rows in words.rows_by_scale(comparison, layer).items()
        for row in rows
    )
    return table(["", *_header(*comparison.names), ""], cells, "changes")


def requirement_table(comparison: Comparison) -> Markup:
    """For each requirement: how each version's works fare, and the pairs that flipped."""
    requirements, rows = comparison.requirements, []
    for name in requirements.names:
        sides = [
            join([coverage.passes(side[name]), tag("div", muted(coverage.shortfall(side[name])))])
            for side in requirements.outcomes
        ]
        broke = [flip.broke for flip in requirements.flips if flip.criterion == name]
        open_pairs = " + ?" if name in requirements.undecided else ""
        flipped = [
            f"{broke.count(way):,}{open_pairs}" if requirements.pairs else "–" for way in (True, False)
        ]
        rows.append([words.label_in_both(comparison, name), *sides, *flipped])
    return table(["", *comparison.names, _("Turned to No"), _("Turned to Yes")], rows, "counts stacked")


def flip_cards(comparison: Comparison, flips: Sequence[Flip]) -> Markup:
    cards = []
    for flip in flips:
        name = pick(flip.pair.label, work=flip.pair.after[0].key, criterion=flip.criterion)
        turn = badge(_("Turned to No"), "warn") if flip.broke else badge(_("Turned to Yes"))
        heading = tag(
            "header",
            tag("div", name, " ", muted(words.label_in_both(comparison, flip.criterion))),
            tag("div", turn),
        )
        cards.append(tag("article", heading, _reasons(comparison, flip.pair, flip.criterion)))
    return join(cards)


def pair_table(comparison: Comparison, rows: slice, current: Pair | None = None) -> Markup:
    """Pairs by their change in quality, each a button that opens it."""

    def row(pair: Pair, old: float, new: float) -> Markup:
        change = "–" if math.isnan(old) else words.signed(new - old)
        cells = pick(pair.label, work=pair.after[0].key), tag("span", change, css="figure")
        return tag("tr", *(tag("td", cell) for cell in cells), css="current" if pair is current else "")

    return table([_("Pair"), _("Change")], (row(*ranked) for ranked in comparison.ranked_pairs[rows]))


def pair_scores(comparison: Comparison, pair: Pair, opened: str) -> Markup:
    """A pair's scores on every criterion, with both rationales for the `opened` one."""
    old, new = (
        side.results.cells([w.key for w in works]) for side, works in zip(comparison.sides, pair, strict=True)
    )
    lines = {}
    for name, was in comparison.earlier_names.items():
        before = chip([verdict for work in pair.before for verdict in old[work.key, was]])
        after = chip([verdict for work in pair.after for verdict in new[work.key, name]])
        scores = tag("span", before, " → ", after, css="figure")
        label, css = (
            tag("span", words.label_in_both(comparison, name)),
            "line opened" if name == opened else "line",
        )
        lines[name] = pick(label, scores, css=css, work=pair.after[0].key, criterion=name)
    layers = [
        [line for n, line in lines.items() if comparison.after.rubric.layers[n] == layer] for layer in LAYERS
    ]
    strips = [tag("div", *layer, css="strip") for layer in layers if layer]
    explained = any(verdict.rationale for cells in (old, new) for said in cells.values() for verdict in said)
    if opened not in lines or not explained:
        return join(strips)
    return join(
        [
            *strips,
            tag(
                "article",
                tag("b", words.label_in_both(comparison, opened)),
                _reasons(comparison, pair, opened),
            ),
        ]
    )


def pair_texts(comparison: Comparison, pair: Pair, criterion: str | None = None) -> Markup:
    """Each version's text and its own evidence, with the judge's quotes for one criterion marked."""
    names = comparison.earlier_names.get(criterion or "", ""), criterion or ""

    def side(index: int, work: Work) -> Markup:
        said = comparison.sides[index].results.cells([work.key])[work.key, names[index]]
        length = ngettext("{n} character", "{n} characters", count_characters(work.text))
        quotes = [quote for verdict in said for quote in verdict.evidence]
        return tag("p", muted(length)) + in_conversation(work, quotes)

    return _columns(comparison, (join(side(index, work) for work in pair[index]) for index in (0, 1)))


def pair_inputs(comparison: Comparison, pair: Pair) -> Markup:
    """What the judges saw besides `pair_texts`: once if it is the same, or else for each version."""
    old, new = (
        {
            name: value
            for name, value in seen_by(side.judge, works[0]).items()
            if name not in placed_inputs(works[0])
        }
        for side, works in zip(comparison.sides, pair, strict=True)
    )
    if old != new:
        return _columns(comparison, [fields(old), fields(new)])
    return fields(new) if new else Markup()


def prompt_diff(before: Sequence[Version], after: Sequence[Version]) -> Markup:
    if not (before and after):
        return muted(_("These runs are not both linked to a prompt in MLflow's prompt registry."))
    names = [", ".join(map(str, versions)) for versions in (before, after)]
    old, new = ("\n\n".join(version.readable for version in versions) + "\n" for versions in (before, after))
    same = badge(_("same text")) if old == new else None
    return tag("div", tag("b", " → ".join(names)), same, text_diff(old, new), css="change")


def _reasons(comparison: Comparison, pair: Pair, name: str) -> Markup:
    def side(index: int, criterion: str) -> Markup:
        cells = comparison.sides[index].results.cells([work.key for work in pair[index]])
        if criterion not in comparison.sides[index].rubric.layers:
            return muted(_("No length limit."))
        return join(reasons(cells[work.key, criterion], work.text, quotes=False) for work in pair[index])

    return _columns(comparison, [side(0, comparison.earlier_names.get(name, name)), side(1, name)])


def _columns(comparison: Comparison, sides: Iterable[Markup]) -> Markup:
    named = zip(comparison.names, sides, strict=True)
    return tag("div", *(tag("div", tag("h5", name), side) for name, side in named), css="pair")


def _warnings(comparison: Comparison) -> Markup:
    return join(badge(text, "warn") for text in words.warnings(comparison))


def _header(before: str, after: str) -> list[str]:
    return [before, after, _("Change"), _("95% interval"), "n"]


def _figures(change: Interval, scale: Scale) -> list[Markup]:
    texts = (
        words.level(change.before, scale),
        words.level(change.after, scale),
        words.signed(change.delta, scale),
        words.range_text(change, scale),
        " / ".join(f"{size:,}" for size in change.sizes or [change.n]),
    )
    return [tag("span", text, css="figure") for text in texts]

"""A comparison as plain text."""

import textwrap
from collections.abc import Sequence

from sanso.analysis.comparison import Comparison
from sanso.domain.rubric import Layer
from sanso.views.comparison import text as words
from sanso.views.comparison import works
from sanso.views.comparison.notes import notes


def comparison_sheets(comparisons: Sequence[Comparison]) -> str:
    """Evaluations of the same works are first shown in one table."""
    sheets = list(map(_sheet, comparisons))
    if all(each.same_works for each in comparisons):
        table = works.of_same_works([comparisons[0].before, *(each.after for each in comparisons)])
        sheets.insert(0, _works(table))
    return "\n\n\n".join(sheets)


def _sheet(comparison: Comparison) -> str:
    pairing = comparison.pairing
    sections = {
        words.title(comparison): [words.sentence(comparison), *notes(comparison)],
        "How the judges differ": [
            line
            for found in comparison.differences
            for line in (found.summary, *_sides(found.before, found.after))
        ],
        "Requirement": [
            f"{'Yes → No' if flip.broke else 'No → Yes'}  {flip.criterion}  {flip.pair.label}"
            for flip in comparison.requirements.flips
        ],
        "Quality": _rows(comparison, "quality"),
        "Diagnostic": _rows(comparison, "diagnostic"),
        "Unpaired": [
            f"only in {name}: {work.label}"
            for name, works in zip(comparison.names, (pairing.only_before, pairing.only_after), strict=True)
            for work in (works if comparison.is_paired else ())
        ],
    }
    return "\n\n".join(
        f"{title}\n" + textwrap.indent("\n".join(lines), "  ") for title, lines in sections.items() if lines
    )


def _works(table: works.WorksTable) -> str:
    (_heading, *names), *rows = works.as_texts(table)
    width = max(map(len, names))
    return "\n".join(
        line
        for label, *cells in rows
        for line in (label, *(f"  {name:<{width}}  {cell}" for name, cell in zip(names, cells, strict=True)))
    )


def _sides(before: str, after: str) -> list[str]:
    return [textwrap.indent(text, mark) for text, mark in ((before, "  - "), (after, "  + ")) if text]


def _rows(comparison: Comparison, layer: Layer) -> list[str]:
    found = words.rows_by_scale(comparison, layer)
    rows = [(row.name, row.change, scale) for scale, rows in found.items() for row in rows if row.name]
    width = max((len(name) for name, _change, _scale in rows), default=0)
    return [
        f"{name:<{width}}  {words.signed(change.delta, scale):>5}  {words.range_text(change, scale):>14}"
        f"  {words.count_text(change)}  {words.finding(comparison, layer, change)}"
        for name, change, scale in rows
    ]

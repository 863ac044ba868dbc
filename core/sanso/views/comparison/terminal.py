"""A comparison as plain text."""

import textwrap
from collections.abc import Callable, Mapping

from sanso.analysis.comparison import Comparison
from sanso.analysis.intervals import Interval
from sanso.views.comparison import text as words


def comparison_sheet(comparison: Comparison) -> str:
    pairing = comparison.pairing
    sections = {
        words.title(comparison): [words.sentence(comparison), *words.notes(comparison)],
        "How the judges differ": [
            line
            for found in comparison.differences
            for line in (found.summary, *_sides(found.before, found.after))
        ],
        "Requirement": [
            f"{'Yes → No' if flip.broke else 'No → Yes'}  {flip.criterion}  {flip.pair.label}"
            for flip in comparison.flips
        ],
        "Quality": _rows(comparison.criteria, comparison.outcome if comparison.can_name_winner else _shift),
        "Diagnostic": _rows(comparison.diagnostics, _shift),
        "Unpaired": [
            f"only in {name}: {work.label}"
            for name, works in zip(comparison.names, (pairing.only_before, pairing.only_after), strict=True)
            for work in (works if comparison.is_paired else ())
        ],
    }
    return "\n\n".join(
        f"{title}\n" + textwrap.indent("\n".join(lines), "  ") for title, lines in sections.items() if lines
    )


def _sides(before: str, after: str) -> list[str]:
    return [textwrap.indent(text, mark) for text, mark in ((before, "  - "), (after, "  + ")) if text]


def _shift(change: Interval) -> str:
    return {1: "higher", -1: "lower", 0: "no clear shift"}[change.direction]


def _rows(changes: Mapping[str, Interval], said: Callable[[Interval], str]) -> list[str]:
    width = max(map(len, changes), default=0)
    return [
        f"{name:<{width}}  {words.signed(change.delta):>5}  {words.range_text(change):>14}"
        f"  {words.count_text(change)}  {said(change)}"
        for name, change in changes.items()
    ]

"""Tables of statistics, with the reason for each one that is undefined."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from markupsafe import Markup

from sanso.analysis.agreement import Agreement
from sanso.analysis.effects import Standing
from sanso.base.i18n import _
from sanso.base.numbers import with_sign
from sanso.views.agreement.text import places, standing_title
from sanso.views.shared.elements import join, table, tag

Notes = dict[str, int]
"""The number of each footnote."""


def titles() -> dict[str, str]:
    return {
        "exact": _("Exact"),
        "within_one": _("Within one step"),
        "bias": _("Bias"),
        "kappa": _("Kappa"),
        "kendall": _("Kendall"),
        "spearman": _("Spearman"),
        "rater_alpha": _("Raters' alpha"),
    }


def figure_table(
    header: Sequence[str], rows: Iterable[Sequence[object]], current: int | None = None
) -> Markup:
    """Each cell knows its heading, so that a phone can show a row as a card."""
    body = (
        tag(
            "tr",
            *(tag("td", cell, data_label=title) for title, cell in zip(header, row, strict=True)),
            css="current" if index == current else "",
        )
        for index, row in enumerate(rows)
    )
    return table(header, body, "agreement")


def number(agreement: Agreement, name: str) -> str:
    value = agreement.mean_gap if name == "mean_gap" else agreement.statistic(name).value
    return _("undefined") if value is None else _format(name)(value)


def statistic(agreement: Agreement, name: str, notes: Notes) -> Markup:
    value, low, high, reason = agreement.statistic(name)
    if value is None:
        mark = tag("sup", notes.setdefault(reason, len(notes) + 1))
        return tag("span", _("undefined"), mark, css="muted", title=reason)
    show = _format(name)
    interval = None if low is None or high is None else tag("small", f"[{show(low)}, {show(high)}]")
    return tag("span", show(value), interval, css="figure")


def false_verdicts(agreement: Agreement) -> list[str]:
    """False passes and false fails."""
    if not agreement.n:
        return ["–", "–"]
    counts = agreement.false_passes, agreement.false_fails
    return [_("{n:,} of {total:,}", n=count, total=total) for count, total in counts]


def standing_chip(standing: Standing) -> Markup:
    look = {
        "better": "requirement-yes",
        "as_good": "requirement-yes",
        "worse": "requirement-no",
        "unclear": "unsure",
    }
    return tag("span", standing_title(standing), css=f"chip {look[standing]}")


def footnotes(notes: Mapping[str, int]) -> Markup:
    return join(tag("div", tag("sup", mark), " ", reason, css="muted") for reason, mark in notes.items())


def _format(name: str) -> Callable[[float], str]:
    if name in ("exact", "within_one"):
        return "{:.0%}".format
    return with_sign if name == "bias" else places

"""HTML building blocks. A plain string passed to any of them is shown as text."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from markupsafe import Markup, escape

from sanso.base.i18n import _
from sanso.domain.works import Work, clipped
from sanso.views.shared import palette


def tag(name: str, /, *children: object, css: str = "", **attributes: object) -> Markup:
    """An element. Children and attributes that are None or empty are left out."""
    pairs = {"class": css, **{key.replace("_", "-"): value for key, value in attributes.items()}}
    written = "".join(f' {key}="{escape(value)}"' for key, value in pairs.items() if value not in (None, ""))
    return Markup(f"<{name}{written}>{join(children)}</{name}>")


def join(children: Iterable[object]) -> Markup:
    return Markup("".join(escape(child) for child in children if child is not None))


def pick(*children: object, css: str = "link", label: str = "", **choice: str) -> Markup:
    """A button that reports `choice` to the page."""
    return tag("button", *children, css=css, type="button", data_pick=json.dumps(choice), aria_label=label)


def table(header: Sequence[object], rows: Iterable[Sequence[object] | Markup], css: str = "") -> Markup:
    """A row is a list of cells, or a finished `<tr>`."""
    head = tag("tr", *(tag("th", breakable(cell), scope="col") for cell in header))
    body = (row if isinstance(row, Markup) else table_row(row) for row in rows)
    return tag("div", tag("table", tag("thead", head), tag("tbody", *body), css=css), css="scroll")


def breakable(cell: object) -> object:
    """A browser would not break a long snake_case name."""
    if isinstance(cell, str) and not isinstance(cell, Markup):
        return Markup("_<wbr>").join(cell.split("_"))
    return cell


def table_row(cells: Iterable[object], css: str = "") -> Markup:
    return tag("tr", *(tag("td", cell) for cell in cells), css=css)


def muted(text: object) -> Markup:
    return tag("span", text, css="muted")


def badge(text: object, css: str = "") -> Markup:
    return tag("span", text, css=f"badge {css}")


def work_name(work: Work) -> Markup:
    """The work's label, as a button that opens it."""
    # An id such as 37 says nothing, so an untitled work shows its question or its first words too.
    hint = muted(" " + clipped(work.question or work.text, 48)) if work.label == work.id else None
    return join(
        [pick(work.label, work=work.key), hint, badge("◆ " + _("reference")) if work.reference else None]
    )


def stylesheet() -> str:
    rules = [
        f".sanso .{name} {{ background: {fill}; color: {text}; }}"
        for name, (fill, text) in palette.CLASSES.items()
    ]
    shared = Path(__file__).with_name("style.css")
    files = dict.fromkeys([shared, *sorted(shared.parents[1].glob("*/style.css"))])
    sheets = [file.read_text(encoding="utf-8") for file in files]
    return "\n".join([*sheets, *rules])

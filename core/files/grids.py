"""Rows from CSV, TSV and Excel."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import datetime, time
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from ..errors import SansoError
from ..i18n import _
from ..works import loose
from .rows import Row, column_names, line_error
from .text import MAX_MEGABYTES, read_bytes, read_text, unix_lines

_ROWS_ABOVE_HEADER = 50

Cells = tuple[int, Sequence[str]]


def grid_rows(
    path: Path, grids: Iterable[Iterator[Cells]], known: Collection[str], one_of: Collection[str]
) -> Iterator[Row]:
    """`grids` are the ways to see the file: its sheets, or its text under each separator."""
    headed = [(top, grid) for grid in grids if (top := _find_header(grid, one_of))]
    if not headed:
        raise SansoError(_("{name} has no column named {column}.", name=path.name, column=next(iter(one_of))))
    if len(headed) > 1 and path.suffix.lower().startswith(".xls"):
        raise SansoError(_("{name} has several sheets with such a table. Keep one.", name=path.name))
    # The widest header wins, so a title that happens to read "Text" is not taken for one.
    (header_line, header), grid = max(headed, key=lambda found: len(found[0][1]))
    names = column_names(path, header_line, header, known)
    for line, cells in grid:
        if not any(cell.strip() for cell in cells) or list(cells) == list(header):
            continue
        if any(cell.strip() for cell in cells[len(names) :]):
            raise line_error(path, line, _("it has more cells than the header. Put quotes around its text."))
        if len(cells) < len(names) and any(name in one_of for name in names[len(cells) :]):
            raise line_error(path, line, _("it has fewer cells than the header. Put quotes around its text."))
        values = dict(zip_longest(names, cells[: len(names)], fillvalue=""))
        if any(cell.strip() and not name for name, cell in zip(names[1:], cells[1:], strict=False)):
            raise line_error(path, line, _("it has a value in a column with no name."))
        values.pop("", None)  # an unnamed first column is the row number that pandas and R write
        yield Row(line, values)


def _find_header(grid: Iterator[Cells], one_of: Collection[str]) -> Cells | None:
    try:
        rows = islice(grid, _ROWS_ABOVE_HEADER)
        return next((row for row in rows if any(loose(cell) in one_of for cell in row[1])), None)
    except SansoError:  # the wrong separator
        return None


def delimited(path: Path) -> Iterator[Iterator[Cells]]:
    text = read_text(path)
    csv.field_size_limit(MAX_MEGABYTES * 2**20)

    def rows(separator: str) -> Iterator[Cells]:
        reader, line = csv.reader(io.StringIO(text), delimiter=separator, strict=True), 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise line_error(path, line, _("its quotes do not match ({cause}).", cause=error)) from None

    return map(rows, ",\t;|" if path.suffix.lower() == ".csv" else "\t,;|")


def sheets(path: Path) -> Iterator[Iterator[Cells]]:
    from openpyxl import load_workbook

    data = io.BytesIO(read_bytes(path))
    try:
        book = load_workbook(data, read_only=True, data_only=True)
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise SansoError(_("{name} is not an Excel file: {cause}", name=path.name, cause=error)) from None
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            sheet.reset_dimensions()  # some writers record them wrongly
            # Excel leaves out a row's empty last cells.
            yield _padded((line, list(map(_cell_text, row))) for line, row in enumerate(sheet.iter_rows(), 1))


def _padded(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Cells]:
    width = 0
    for line, cells in rows:
        width = max(width, len(cells))
        yield line, cells + [""] * (width - len(cells))


def _cell_text(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    match cell.value:
        case None:
            return ""
        case str(text):
            return unix_lines(unescape(text))
        case bool(flag):
            return str(flag).upper()
        case datetime() as moment if moment.time() == time():
            return moment.date().isoformat()
        case int() | float() as number if number == int(number):
            return str(int(number)).zfill(len(cell.number_format) if set(cell.number_format) == {"0"} else 0)
    return str(cell.value)

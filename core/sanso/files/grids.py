"""Rows from CSV, TSV and Excel."""

import csv
import io
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, time
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import loose
from sanso.files.rows import Row, column_names, line_error
from sanso.files.text import MAX_MEGABYTES, read_bytes, read_text, require_small, unix_lines

_ROWS_ABOVE_HEADER = 50

Cells = tuple[int, Sequence[str]]


def grid_rows(
    path: Path, grids: Iterable[Iterator[Cells]], known: Collection[str], one_of: Collection[str]
) -> Iterator[Row]:
    """`grids` are the ways to see the file: its sheets, or its text under each separator."""
    headed = [found for grid in grids if (found := _find_header(grid, one_of))]
    if not headed:
        raise SansoError(_("{name} has no column named {column}.", name=path.name, column=next(iter(one_of))))
    if len(headed) > 1 and path.suffix.lower().startswith(".xls"):
        raise SansoError(_("{name} has several sheets with such a table. Keep one.", name=path.name))
    (header_line, header), grid = min(headed, key=lambda found: _rank(found[0]))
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


def _find_header(grid: Iterator[Cells], one_of: Collection[str]) -> tuple[Cells, Iterator[Cells]] | None:
    """The header, and the rows below it."""
    top: list[Cells] = []
    rest = grid
    try:
        top.extend(islice(grid, _ROWS_ABOVE_HEADER))
    except SansoError as error:  # the wrong separator, or a bad row that is reported in its turn
        rest = _raising(error)
    found = [index for index, (_line, cells) in enumerate(top) if _is_header(cells, one_of)]
    if not found:
        return None
    index = min(found, key=lambda index: _rank(top[index]))
    return top[index], chain(top[index + 1 :], rest)


def _rank(header: Cells) -> tuple[bool, int]:
    """The first wins, but a lone cell that reads "Text" is a title if a wider header follows."""
    line, cells = header
    return sum(bool(cell.strip()) for cell in cells) == 1, line


def _is_header(cells: Iterable[str], one_of: Collection[str]) -> bool:
    return any(len(cell) < 100 and loose(cell) in one_of for cell in cells)


def _raising(error: SansoError) -> Iterator[Cells]:
    yield from ()
    raise error


def delimited(path: Path, one_of: Collection[str]) -> Iterator[Iterator[Cells]]:
    text = read_text(path)
    csv.field_size_limit(MAX_MEGABYTES * 2**20)

    def rows(separator: str) -> Iterator[Cells]:
        top = (line.split(separator) for line in text[:10_000].split("\n"))
        header = next((cells for cells in top if _is_header(cells, one_of)), [])
        # Where the header is typed as `a, b`, the space belongs to the separator.
        spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
        reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=spaced)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise line_error(path, line, _("its quotes do not match ({cause}).", cause=error)) from None

    return map(rows, ",\t;|" if path.suffix.lower() == ".csv" else "\t,;|")


def sheets(path: Path) -> Iterator[Iterator[Cells]]:
    from openpyxl import load_workbook

    data = read_bytes(path)
    with _excel_errors(path):
        require_small(path, sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()))
        books = [load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)]
    for shown, typed in zip(*(book.worksheets for book in books), strict=True):
        if shown.sheet_state == "visible":
            yield _padded(_sheet_rows(path, shown, typed))


@contextmanager
def _excel_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except SansoError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise SansoError(_("{name} is not an Excel file: {cause}", name=path.name, cause=error)) from None


def _sheet_rows(path: Path, shown: Any, typed: Any) -> Iterator[tuple[int, list[str]]]:
    shown.reset_dimensions()  # some writers record them wrongly
    typed.reset_dimensions()
    with _excel_errors(path):
        for line, rows in enumerate(zip(shown.iter_rows(), typed.iter_rows(), strict=True), 1):
            # Scripts save text that begins with = as a formula, which then has no result.
            cells = (b if a.value is None and a.data_type == "n" else a for a, b in zip(*rows, strict=True))
            yield line, list(map(_cell_text, cells))


def _padded(rows: Iterable[tuple[int, list[str]]]) -> Iterator[Cells]:
    """Excel leaves out a row's empty last cells."""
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

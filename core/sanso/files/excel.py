"""The cells of an Excel workbook, as they show."""

import io
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, time
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import loose
from sanso.files.rows import Cells
from sanso.files.text import read_bytes, require_small, unix_lines

_MERGED = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


def sheets(path: Path, known: Collection[str] = ()) -> Iterator[Iterator[Cells]]:
    """`known` are the names of columns, which tell a merged header from a merged value."""
    from openpyxl import load_workbook

    data = read_bytes(path)
    with _excel_errors(path):
        require_small(path, sum(part.file_size for part in ZipFile(io.BytesIO(data)).infolist()))
        books = [load_workbook(io.BytesIO(data), read_only=True, data_only=only) for only in (True, False)]
    for shown, typed in zip(*(book.worksheets for book in books), strict=True):
        if shown.sheet_state == "visible":
            with _excel_errors(path):
                merged = _merged(ZipFile(io.BytesIO(data)).read(shown._worksheet_path))
            yield _filled_down(_padded(_sheet_rows(path, shown, typed)), merged, known)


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


def _merged(sheet: bytes) -> dict[int, list[tuple[int, int]]]:
    """By first row: each range's column and last row. openpyxl tells them only if it loads every cell."""
    from openpyxl.worksheet.cell_range import CellRange

    found = defaultdict(list)
    for reference in _MERGED.findall(sheet):
        cells = CellRange(reference.decode())
        found[cells.min_row].append((cells.min_col - 1, cells.max_row))
    return found


def _filled_down(
    rows: Iterable[Cells], merged: Mapping[int, list[tuple[int, int]]], known: Collection[str]
) -> Iterator[Cells]:
    """A merged cell's value belongs to each of its rows that holds anything of its own."""
    spanning: dict[int, tuple[int, str]] = {}
    for line, cells in rows:
        spanning = {column: span for column, span in spanning.items() if span[0] >= line}
        filled = [spanning[column][1] if column in spanning else cell for column, cell in enumerate(cells)]
        yield line, filled if any(cells) else cells
        if not any(loose(cell[:100]) in known for cell in cells if line in merged):
            spanning |= {
                column: (last, cells[column]) for column, last in merged.get(line, ()) if column < len(cells)
            }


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

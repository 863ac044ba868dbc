"""Rows from a grid of cells, and such grids from CSV and TSV."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice, zip_longest
from pathlib import Path

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import loose
from sanso.files.rows import Cells, MissingColumn, Row, column_names, line_error
from sanso.files.text import MAX_MEGABYTES, read_text

_ROWS_ABOVE_HEADER = 50
_LONGEST_NAME = 100
_LINE = re.compile(r".*\n|.+")


def grid_rows(
    path: Path, grids: Iterable[Iterator[Cells]], known: Collection[str], one_of: Collection[str]
) -> Iterator[Row]:
    """`grids` are the ways to see the file: its sheets, or its text under each separator."""
    headed = [found for grid in grids if (found := _find_header(grid, one_of))]
    if not headed:
        raise MissingColumn(path, next(iter(one_of)))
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


def likely_header(grids: Iterable[Iterator[Cells]]) -> list[str]:
    """For unknown columns: the first of the widest rows, under the separator that has it earliest."""
    headers = []
    for grid in grids:
        top: list[Cells] = []
        with suppress(SansoError):  # the wrong separator
            top.extend(islice(grid, _ROWS_ABOVE_HEADER))
        line, widest = max(top, key=lambda row: _width(row[1]), default=(0, []))
        names = list(filter(None, map(str.strip, widest)))
        if names and all(len(name) < _LONGEST_NAME for name in names):
            headers.append((len(names) == 1, line, names))
    return min(headers)[2] if headers else []


def _width(cells: Sequence[str]) -> int:
    return max((index + 1 for index, cell in enumerate(cells) if cell.strip()), default=0)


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
    return any(len(cell) < _LONGEST_NAME and loose(cell) in one_of for cell in cells)


def _raising(error: SansoError) -> Iterator[Cells]:
    yield from ()
    raise error


def delimited(path: Path, one_of: Collection[str], encoding: str | None = None) -> Iterator[Iterator[Cells]]:
    text = read_text(path, encoding)
    csv.field_size_limit(MAX_MEGABYTES * 2**20)

    def rows(separator: str) -> Iterator[Cells]:
        top = (line.split(separator) for line in text[:10_000].split("\n"))
        header = next((cells for cells in top if _is_header(cells, one_of)), [])
        # Where the header is typed as `a, b`, the space belongs to the separator.
        spaced = len(header) > 1 and all(cell.startswith(" ") for cell in header[1:])
        lines = (line[0] for line in _LINE.finditer(text))  # a StringIO would take four bytes a character
        reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=spaced)
        line = 1
        try:
            for cells in reader:
                yield line, cells
                line = reader.line_num + 1
        except csv.Error as error:
            raise line_error(path, line, _("its quotes do not match ({cause}).", cause=error)) from None

    return map(rows, ",\t;|" if path.suffix.lower() == ".csv" else "\t,;|")

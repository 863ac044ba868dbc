"""Tables in CSV, TSV, Excel, JSON and JSON Lines. Cells stay as they were typed."""

from collections.abc import Collection, Iterator
from itertools import islice
from pathlib import Path

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import loose
from sanso.files.excel import sheets
from sanso.files.grids import delimited, grid_rows, likely_header
from sanso.files.json_records import json_rows
from sanso.files.rows import Cells, Row

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson")
MAX_ROWS = 1_000_000
MAX_CELLS = 6_000_000
_JSON, _EXCEL = (".json", ".jsonl", ".ndjson"), (".xlsx", ".xlsm")
_RECORDS_LISTED = 100


def read_table(
    path: Path, known: Collection[str], one_of: Collection[str], encoding: str | None = None
) -> list[Row]:
    """The rows that are not empty. The header is the first row that has `one_of` these columns.

    `known` columns are recognised in any case or spacing; the others keep their names.
    """
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise SansoError(_("Sanso cannot read {name}. Save it as .xlsx or .csv.", name=path.name))
    if suffix in _JSON:
        rows = json_rows(path, known, encoding)
    else:
        grids = sheets(path, known) if suffix in _EXCEL else delimited(path, one_of, encoding)
        rows = grid_rows(path, grids, known, one_of)
    found, cells = [], 0
    for row in rows:
        found.append(row)
        cells += len(row.values)
        if len(found) > MAX_ROWS:
            raise SansoError(
                _("{name} has more than {limit:,} rows. Split it.", name=path.name, limit=MAX_ROWS)
            )
        if cells > MAX_CELLS:
            raise SansoError(
                _("{name} has more than {limit:,} cells. Split it.", name=path.name, limit=MAX_CELLS)
            )
    if not found:
        raise SansoError(_("{name} has no rows.", name=path.name))
    return found


def first_rows(path: Path, encoding: str | None = None) -> list[Row]:
    """A few rows of a table whose columns are not known, to choose fields from."""
    suffix = path.suffix.lower()
    if suffix in _JSON:
        return list(islice(json_rows(path, (), encoding), _RECORDS_LISTED))

    def grids(names: Collection[str]) -> Iterator[Iterator[Cells]]:
        return sheets(path, names) if suffix in _EXCEL else delimited(path, names, encoding)

    header = likely_header(grids(()))
    if not header:
        return []
    anchor = [loose(max(header, key=len))]
    return list(islice(grid_rows(path, grids(anchor), (), anchor), _RECORDS_LISTED))

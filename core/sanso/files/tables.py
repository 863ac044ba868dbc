"""Tables in CSV, TSV, Excel, JSON and JSON Lines. Cells stay as they were typed."""

from collections.abc import Collection
from itertools import islice
from pathlib import Path

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.files.grids import delimited, grid_rows, sheets
from sanso.files.json_records import json_rows
from sanso.files.rows import Row

SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".json", ".jsonl", ".ndjson")
MAX_ROWS = 1_000_000


def read_table(path: Path, known: Collection[str], one_of: Collection[str]) -> list[Row]:
    """The rows that are not empty. The header is the first row that has `one_of` these columns.

    `known` columns are recognised in any case or spacing; the others keep their names.
    """
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".numbers"):
        raise SansoError(_("Sanso cannot read {name}. Save it as .xlsx or .csv.", name=path.name))
    if suffix in (".json", ".jsonl", ".ndjson"):
        rows = json_rows(path, known)
    else:
        grids = sheets(path) if suffix in (".xlsx", ".xlsm") else delimited(path, one_of)
        rows = grid_rows(path, grids, known, one_of)
    found = list(islice(rows, MAX_ROWS + 1))
    if len(found) > MAX_ROWS:
        raise SansoError(_("{name} has more than {limit:,} rows. Split it.", name=path.name, limit=MAX_ROWS))
    if not found:
        raise SansoError(_("{name} has no rows.", name=path.name))
    return found

"""Tables as CSV and Excel files, in which nobody's text can become a formula."""

import csv
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠]")
_LONGEST_CELL = 32_767
_MOST_ROWS = 1_048_575


def to_csv(table: "pd.DataFrame") -> bytes:
    """With a byte-order mark, without which Excel garbles anything but ASCII."""
    text = io.StringIO()
    csv.writer(text).writerows([_guarded(cell) for cell in row] for row in _rows(table))
    return text.getvalue().encode("utf-8-sig")


def to_excel(table: "pd.DataFrame") -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    require_fit_for_excel(table)
    book = Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.freeze_panes = "A2"

    def as_text(text: str) -> Any:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(lambda c: f"_x{ord(c[0]):04X}_", text))
        cell.data_type = "s"
        return cell

    for row in _rows(table):
        sheet.append([as_text(cell) if isinstance(cell, str) else cell for cell in row])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def require_fit_for_excel(table: "pd.DataFrame") -> None:
    """Excel would silently cut what is too long."""
    if len(table) > _MOST_ROWS or any(len(str(cell)) > _LONGEST_CELL for row in _rows(table) for cell in row):
        raise SansoError(_("Excel cannot hold this much text. Export CSV instead."))


def write_table(table: "pd.DataFrame", path: Path) -> None:
    writer = {".csv": to_csv, ".xlsx": to_excel}.get(path.suffix.lower())
    if writer is None:
        raise SansoError(_("Name a file that ends in .csv or .xlsx."))
    write_file(writer(table), path)


def write_file(content: bytes, path: Path) -> None:
    try:
        path.write_bytes(content)
    except OSError as error:
        raise SansoError(_("Cannot write {path}: {cause}.", path=path, cause=error.strerror)) from None


def unguarded(cell: str) -> str:
    """A cell of an exported CSV file, as it was before export."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _rows(table: "pd.DataFrame") -> Iterator[list[Any]]:
    yield list(table.columns)
    yield from table.astype(object).where(table.notna(), None).to_numpy().tolist()

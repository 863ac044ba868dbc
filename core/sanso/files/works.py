"""Works from a table, a text file, or a folder of text files."""

import re
from collections.abc import Iterable
from pathlib import Path

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import Work, as_text, loose
from sanso.files.rows import Row, line_error
from sanso.files.tables import SUFFIXES, read_table
from sanso.files.text import read_text, unix_lines
from sanso.files.uploads import as_folder

TEXT_SUFFIXES = (".txt", ".md", ".markdown")
MAX_LABEL = 250
_NOT_AN_ID = ("", "total", "合計")


def read_works(path: Path) -> list[Work]:
    if path.is_dir():
        return _from_folder(path)
    return [_from_text_file(path)] if path.suffix.lower() in TEXT_SUFFIXES else _from_table(path)


def read_uploads(files: Iterable[tuple[str, bytes]]) -> list[Work]:
    """Files uploaded together are read as one folder."""
    with as_folder(files) as folder:
        return _from_folder(folder)


def _from_folder(folder: Path) -> list[Work]:
    """Its text files, or the one table in it, whose `file` column can name them."""
    try:
        files = [
            file for file in folder.iterdir() if file.is_file() and not file.name.startswith((".", "~$"))
        ]
    except OSError as error:
        raise SansoError(_("Cannot read {path}: {cause}.", path=folder, cause=error.strerror)) from None
    files.sort(key=_natural_order)
    tables = [file for file in files if file.suffix.lower() in SUFFIXES]
    texts = [file for file in files if file.suffix.lower() in TEXT_SUFFIXES]
    if len(tables) > 1:
        raise SansoError(
            _(
                "There are several tables: {names}. Import one at a time.",
                names=", ".join(table.name for table in tables),
            )
        )
    if tables:
        return _from_table(tables[0], is_index=bool(texts))
    if not texts:
        raise SansoError(_("There is no table, .txt file or .md file to import."))
    works = [_from_text_file(file) for file in texts]
    if len({work.id for work in works}) < len(works):
        raise SansoError(_("Two files have the same name before the dot, so they would share a work_id."))
    return works


def _from_text_file(file: Path) -> Work:
    return Work(file.stem, read_text(file).strip("\n"))


def _from_table(path: Path, is_index: bool = False) -> list[Work]:
    works, first_line = [], dict[str, int]()
    for row in read_table(path, ("text", "file", "work_id", "title"), ("text", "file")):
        if is_index and "text" in row.values:
            raise SansoError(
                _(
                    "There is both a table of works, {name}, and text files. Import one or the other.",
                    name=path.name,
                )
            )
        work = _from_row(path, row)
        if work.id and first_line.setdefault(work.id, row.line) != row.line:
            problem = _("the work_id {id} is already on line {first}.", id=work.id, first=first_line[work.id])
            raise line_error(path, row.line, problem)
        works.append(work)
    return works


def _from_row(path: Path, row: Row) -> Work:
    inputs = dict(row.values)
    work_id, title = (as_text(inputs.pop(name, "")).strip() for name in ("work_id", "title"))
    if max(len(work_id), len(title)) > MAX_LABEL:
        raise line_error(
            path, row.line, _("a work_id or title has at most {limit} characters.", limit=MAX_LABEL)
        )
    if "text" in inputs:
        text = unix_lines(as_text(inputs.pop("text")))
        # An empty text can be a real result, but not in a row of totals or notes.
        if not text.strip() and "work_id" in row.values and loose(work_id) in _NOT_AN_ID:
            raise line_error(path, row.line, _("it has no text. Delete the row, or give it a work_id."))
    elif name := as_text(inputs.pop("file", "")).strip():
        file = path.parent / name
        # A table from someone else must not pull a private file into MLflow.
        if (
            not file.resolve().is_relative_to(path.parent.resolve())
            or file.suffix.lower() not in TEXT_SUFFIXES
        ):
            raise line_error(path, row.line, _("{name} is not a text file beside the table.", name=name))
        text = _from_text_file(file).text
    else:
        raise line_error(path, row.line, _("it has no text."))
    return Work(work_id, text, inputs, title)


def _natural_order(file: Path) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", file.name)]

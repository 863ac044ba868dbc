"""Works from a table, a text file, or a folder of text files."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import Work, as_text, loose
from sanso.files import fields
from sanso.files.chats import ends_in_a_reply, is_chat, read_chat
from sanso.files.rows import MissingColumn, Row, line_error
from sanso.files.tables import SUFFIXES, first_rows, read_table
from sanso.files.text import read_text, unix_lines

TEXT_SUFFIXES = (".txt", ".md", ".markdown")
MAX_LABEL = 250
_NOT_AN_ID = ("", "total", "合計")


class MissingField(SansoError):
    """The user has to say which of a table's fields is meant."""


@dataclass(frozen=True)
class Reading:
    """How to read a file, where it does not tell that itself."""

    text: str | None = None
    """The field that holds the text. By default `text`, `file`, or the table's one chat."""
    id: str | None = None
    """By default `work_id`, if there is such a field."""
    encoding: str | None = None


def read_works(path: Path, reading: Reading | None = None) -> list[Work]:
    reading = reading or Reading()
    table, texts = _sources(path)
    if table:
        return _from_table(table, reading, is_index=bool(texts))
    if reading.text or reading.id:
        raise SansoError(_("Text files have no fields to choose from."))
    works = [Work(file.stem, _text_in(file, reading)) for file in texts]
    if len({work.id for work in works}) < len(works):
        raise SansoError(_("Two files have the same name before the dot, so they would share a work_id."))
    return works


def fields_in(path: Path, encoding: str | None = None) -> dict[str, Any]:
    """A table's fields, each with an example. Empty for text files."""
    table, _texts = _sources(path)
    return fields.examples(first_rows(table, encoding)) if table else {}


def _sources(path: Path) -> tuple[Path | None, list[Path]]:
    """A folder's text files, or the one table in it, whose `file` column can name them."""
    if not path.is_dir():
        return (None, [path]) if path.suffix.lower() in TEXT_SUFFIXES else (path, [])
    try:
        files = [file for file in path.iterdir() if file.is_file() and not file.name.startswith((".", "~$"))]
    except OSError as error:
        raise SansoError(_("Cannot read {path}: {cause}.", path=path, cause=error.strerror)) from None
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
    if not (tables or texts):
        raise SansoError(_("There is no table, .txt file or .md file to import."))
    return next(iter(tables), None), texts


def _text_in(file: Path, reading: Reading) -> str:
    return read_text(file, reading.encoding).strip("\n")


def _from_table(path: Path, reading: Reading, is_index: bool) -> list[Work]:
    rows, reading = _rows_with_text(path, reading)
    if reading.id and not any(fields.locate(row.values, reading.id) for row in rows):
        raise _no_such_field(path, reading.id, fields.examples(rows[:100]))
    works, first_line = [], dict[str, int]()
    for row in rows:
        if is_index and fields.locate(row.values, reading.text or "text"):
            raise SansoError(
                _(
                    "There is both a table of works, {name}, and text files. Import one or the other.",
                    name=path.name,
                )
            )
        work = _from_row(path, row, reading)
        if work.id and first_line.setdefault(work.id, row.line) != row.line:
            problem = _("the work_id {id} is already on line {first}.", id=work.id, first=first_line[work.id])
            raise line_error(path, row.line, problem)
        works.append(work)
    return works


def _rows_with_text(path: Path, reading: Reading) -> tuple[list[Row], Reading]:
    """The rows, and the reading with the table's one chat as its text if nothing else is."""
    wanted = [reading.text] if reading.text else ["text", "file"]
    columns = [loose(name) for field in wanted for name in (field, field.partition(".")[0])]
    with suppress(MissingColumn):
        rows = read_table(path, [*columns, "work_id", "title"], columns, reading.encoding)
        if any(fields.locate(row.values, field) for row in rows for field in wanted):
            return rows, reading
    found = fields.examples(first_rows(path, reading.encoding))
    chats = [name for name, example in found.items() if is_chat(example)]
    # A chat that ends in a question is the prompt of a text in some other field.
    if not reading.text and len(chats) == 1 and ends_in_a_reply(found[chats[0]]):
        return _rows_with_text(path, replace(reading, text=chats[0]))
    raise _no_such_field(path, wanted[0], found)


def _no_such_field(path: Path, name: str, found: Collection[str]) -> SansoError:
    if not found:
        return MissingColumn(path, name)
    return MissingField(
        _(
            "{name} has no column named {column}. It has: {known}. Choose with --text FIELD and --id FIELD.",
            name=path.name,
            column=name,
            known=", ".join(islice(found, 40)),
        )
    )


def _from_row(path: Path, row: Row, reading: Reading) -> Work:
    inputs = dict(row.values)
    id_field, text_field = (
        fields.locate(inputs, name) for name in (reading.id or "work_id", reading.text or "text")
    )
    # A column that holds the text goes whole, or judges would get the text again, or other replies.
    for column, _value in filter(None, (id_field, text_field)):
        inputs.pop(column, None)
    work_id, title = (
        as_text(id_field[1] if id_field else "").strip(),
        as_text(inputs.pop("title", "")).strip(),
    )
    if max(len(work_id), len(title)) > MAX_LABEL:
        raise line_error(
            path, row.line, _("a work_id or title has at most {limit} characters.", limit=MAX_LABEL)
        )
    if text_field is None:
        return Work(work_id, _text_beside(path, row, inputs.pop("file", ""), reading), inputs, title)
    text = text_field[1]
    if is_chat(text):
        if (chat := read_chat(text)) is None:
            raise line_error(path, row.line, _("its chat has no reply from the assistant."))
        text, inputs = chat[0], inputs | chat[1]
    text = unix_lines(as_text(text))
    # An empty text can be a real result, but not in a row of totals or notes.
    if not text.strip() and id_field and loose(work_id) in _NOT_AN_ID:
        raise line_error(path, row.line, _("it has no text. Delete the row, or give it a work_id."))
    return Work(work_id, text, inputs, title)


def _text_beside(path: Path, row: Row, cell: Any, reading: Reading) -> str:
    if reading.text or not (name := as_text(cell).strip()):
        raise line_error(path, row.line, _("it has no text."))
    file = path.parent / name
    # A table from someone else must not pull a private file into MLflow.
    if not file.resolve().is_relative_to(path.parent.resolve()) or file.suffix.lower() not in TEXT_SUFFIXES:
        raise line_error(path, row.line, _("{name} is not a text file beside the table.", name=name))
    return _text_in(file, reading)


def _natural_order(file: Path) -> list[str]:
    return [part.zfill(20) if part.isdecimal() else part for part in re.split(r"(\d+)", file.name)]

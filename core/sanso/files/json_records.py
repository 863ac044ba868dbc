"""Rows from JSON and JSON Lines."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from sanso.base.i18n import _
from sanso.domain.works import loose
from sanso.files.chats import is_chat
from sanso.files.rows import Row, column_names, line_error
from sanso.files.text import read_text

MAX_DEPTH = 50
_HALF_CHARACTER = re.compile("[\ud800-\udfff]")
_CONTENT = re.compile(r"\S")


def json_rows(path: Path, known: Collection[str], encoding: str | None = None) -> Iterator[Row]:
    text, position, line = read_text(path, encoding), 0, 1
    decoder = json.JSONDecoder(
        object_pairs_hook=_unique_keys, parse_constant=lambda _name: None, strict=False
    )
    too_deep = _("it is nested more than {limit} levels deep.", limit=MAX_DEPTH)
    documents: list[tuple[int, Any]] = []
    try:
        while content := _CONTENT.search(text, position):
            start = content.start()
            line += text.count("\n", position, start)
            document, position = decoder.raw_decode(text, start)
            documents.append((line, document))
            line += text.count("\n", start, position)
    except json.JSONDecodeError as error:
        raise line_error(path, error.lineno, _("this is not JSON ({cause}).", cause=error.msg)) from None
    except RecursionError:
        raise line_error(path, line, too_deep) from None
    except ValueError as error:
        raise line_error(path, line, error) from None
    if len(documents) == 1 and (records := _records_in(documents[0][1], known)) is not None:
        documents = list(enumerate(records, 1))
    for line, record in documents:
        if not isinstance(record, dict):
            raise line_error(path, line, _("expected an object with named fields."))
        if _too_deep(record, MAX_DEPTH):
            raise line_error(path, line, too_deep)
        if _HALF_CHARACTER.search(json.dumps(record, ensure_ascii=False)):
            raise line_error(path, line, _("it holds half of a character, such as a cut emoji."))
        if record:
            yield Row(line, dict(zip(column_names(path, line, record, known), record.values(), strict=True)))


def _records_in(document: Any, known: Collection[str]) -> list[Any] | None:
    """The records of `[…]`, `{"works": […]}` or columns, or None if the document is itself a record."""
    if _is_columns(document):
        rows = next(iter(document.values()))
        return [{name: column[row] for name, column in document.items()} for row in rows]
    if isinstance(document, dict) and not any(loose(key) in known and key != "title" for key in document):
        lists = [value for value in document.values() if isinstance(value, list)]
        return lists[0] if len(lists) == 1 and not is_chat(lists[0]) else None
    return document if isinstance(document, list) else None


def _is_columns(document: Any) -> bool:
    """`{"text": {"0": …, "1": …}, …}`, which pandas writes by default."""
    columns = list(document.values()) if isinstance(document, dict) else []
    return bool(columns) and all(
        isinstance(column, dict) and column.keys() == columns[0].keys() and all(map(str.isdecimal, column))
        for column in columns
    )


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        raise ValueError(
            _("the key {name} is repeated", name=Counter(k for k, _v in pairs).most_common(1)[0][0])
        )
    return record


def _too_deep(value: Any, allowed: int) -> bool:
    children = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return allowed < 0 or any(_too_deep(child, allowed - 1) for child in children)

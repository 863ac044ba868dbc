"""The fields of a table's rows, where a nested one is named by its path: `choices.0.text`."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from sanso.domain.works import as_text, loose
from sanso.files.chats import is_chat
from sanso.files.rows import Row

_DEEPEST, _MOST_ITEMS = 5, 3


def examples(rows: Iterable[Row]) -> dict[str, Any]:
    """Each field that a user could choose, with its first value that is not empty."""
    found: dict[str, Any] = {}
    for row in rows:
        for name, value in _leaves(row.values, ()):
            if not as_text(found.get(name)).strip():
                found[name] = value
    return found


def locate(values: Mapping[str, Any], field: str) -> tuple[str, Any] | None:
    """The column that holds a field, and the field's value. None if the row lacks it."""
    for column, value in values.items():
        if loose(column) == loose(field):
            return column, value
    for column, value in values.items():
        if loose(field).startswith(f"{loose(column)}."):
            for step in field.split(".")[column.count(".") + 1 :]:
                inside = dict(_children(value, None))
                if step not in inside:
                    return None
                value = inside[step]
            return column, value
    return None


def _leaves(value: Any, path: tuple[str, ...]) -> Iterator[tuple[str, Any]]:
    children = [] if len(path) >= _DEEPEST or is_chat(value) else _children(value, _MOST_ITEMS)
    if not children and path:
        yield ".".join(path), value
    for key, child in children:
        yield from _leaves(child, (*path, key))


def _children(value: Any, most: int | None) -> list[tuple[str, Any]]:
    if isinstance(value, list):
        return [(str(index), item) for index, item in enumerate(value[:most])]
    return list(value.items()) if isinstance(value, dict) else []

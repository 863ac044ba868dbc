"""What every kind of table is read into."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.works import loose


class Row(NamedTuple):
    line: int
    """The line on which it starts; in Excel its row, and in a JSON list its position."""
    values: dict[str, Any]


class MissingColumn(SansoError):
    def __init__(self, path: Path, column: str) -> None:
        super().__init__(_("{name} has no column named {column}.", name=path.name, column=column))


def line_error(path: Path, line: int, problem: object) -> SansoError:
    return SansoError(_("{name}, line {line}: {problem}", name=path.name, line=line, problem=problem))


def column_names(path: Path, line: int, header: Iterable[str], known: Collection[str]) -> list[str]:
    names = [loose(name) if loose(name) in known else name.strip() for name in header]
    if repeated := [name for name, count in Counter(names).items() if name and count > 1]:
        raise line_error(path, line, _("the column {name} is repeated.", name=repeated[0]))
    return names


Cells = tuple[int, Sequence[str]]

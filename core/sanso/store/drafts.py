"""Draft rubrics and remembered choices, kept in SANSO_HOME through reloads and restarts."""

import json
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.formats import FORMAT, require_readable
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import set_value

_SCHEMA = f"""
CREATE TABLE IF NOT EXISTS steps (
    draft TEXT, number INTEGER, parent INTEGER, rubric TEXT, time REAL, PRIMARY KEY (draft, number));
CREATE TABLE IF NOT EXISTS heads (draft TEXT PRIMARY KEY, number INTEGER);
CREATE TABLE IF NOT EXISTS choices (name TEXT PRIMARY KEY, value TEXT);
PRAGMA user_version = {FORMAT};
"""


class Step(NamedTuple):
    number: int
    parent: int | None
    """The step that this one was edited from."""
    source: str
    time: float

    @property
    def rubric(self) -> Rubric:
        return _parse(self.source)


class History(NamedTuple):
    steps: list[Step]
    head: Step

    def parent_of(self, step: Step) -> Step | None:
        return None if step.parent is None else self.steps[step.parent]

    @property
    def redo(self) -> Step | None:
        return next((step for step in reversed(self.steps) if step.parent == self.head.number), None)


class Start(NamedTuple):
    """What a new draft is before its first edit."""

    rubric: Rubric
    origin: Literal["run", "preset", "blank", "unplaced", "unknown"] = "unknown"
    """`unplaced` is blank, because a notebook's criteria are still waiting for their layers."""
    name: str = ""
    """Of the run or the preset."""


class Draft:
    """A rubric and all its edits. Steps are only added, so neither Undo nor a second tab can lose text."""

    def __init__(self, key: str, start: Rubric | Callable[[], Start]) -> None:
        """A function is called only while the draft has no edit."""
        self.key = key
        self._start: Callable[[], Start] = cache(start) if callable(start) else lambda: Start(start)

    def start(self) -> Start:
        with _database() as database:
            if not self._is_edited(database):
                return self._start()
            first = self._history(database).steps[0]
        return Start(first.rubric, *recall(f"start {self.key}", []))

    def history(self) -> History:
        with _database() as database:
            return self._history(database)

    def edit(self, change: Callable[[Rubric], Rubric]) -> bool:
        """Apply a change to the latest rubric, whichever tab made that. False if it changes nothing."""
        settings.require_writable()
        with _database() as database:
            steps, head = self._begin(database)
            source = _source(change(head.rubric))
            if source == _source(head.rubric):
                database.rollback()
                return False
            added = Step(len(steps), head.number, source, time.time())
            database.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", (self.key, *added))
            database.execute("REPLACE INTO heads VALUES (?, ?)", (self.key, added.number))
        return True

    def rename(self, old: str, new: str) -> None:
        """In every step that has the old name. It is no step itself, so Undo takes back the edit before."""
        settings.require_writable()
        with _database() as database:
            for step in self._begin(database).steps:
                if step.rubric.name == old:
                    renamed = _source(set_value(step.rubric, ("name",), new))
                    query = "UPDATE steps SET rubric = ? WHERE draft = ? AND number = ?"
                    database.execute(query, (renamed, self.key, step.number))

    def go_to(self, number: int) -> None:
        settings.require_writable()
        with _database() as database:
            database.execute("UPDATE heads SET number = ? WHERE draft = ?", (number, self.key))

    def _begin(self, database: sqlite3.Connection) -> History:
        """Lock the drafts for writing, with this one's start stored."""
        start = None if self._is_edited(database) else self._start()  # it may be slow, so before the lock
        database.execute("BEGIN IMMEDIATE")
        if start and not self._is_edited(database):
            first = Step(0, None, _source(start.rubric), time.time())
            database.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?)", (self.key, *first))
            database.execute("INSERT INTO heads VALUES (?, 0)", (self.key,))
            noted = json.dumps([start.origin, start.name])
            database.execute("REPLACE INTO choices VALUES (?, ?)", (f"start {self.key}", noted))
        return self._history(database)

    def _is_edited(self, database: sqlite3.Connection) -> bool:
        return bool(database.execute("SELECT 1 FROM heads WHERE draft = ?", (self.key,)).fetchone())

    def _history(self, database: sqlite3.Connection) -> History:
        head = database.execute("SELECT number FROM heads WHERE draft = ?", (self.key,)).fetchone()
        if head is None:
            first = Step(0, None, _source(self._start().rubric), time.time())
            return History([first], first)
        query = "SELECT number, parent, rubric, time FROM steps WHERE draft = ? ORDER BY number"
        steps = [Step(*row) for row in database.execute(query, (self.key,))]
        return History(steps, steps[head[0]])


def recall(name: str, default: Any = None, *, user: str = "") -> Any:
    row, name = None, _name_for(user, name)
    with suppress(SansoError), _database() as database:
        row = database.execute("SELECT value FROM choices WHERE name = ?", (name,)).fetchone()
    return json.loads(row[0]) if row else default


def remember(name: str, value: Any, *, user: str = "") -> None:
    """A choice is a convenience, so a full disk or a damaged file does not stop the page that makes it."""
    if not settings.read_only():
        with suppress(SansoError), _database() as database:
            database.execute("REPLACE INTO choices VALUES (?, ?)", (_name_for(user, name), json.dumps(value)))


def _name_for(user: str, name: str) -> str:
    """Without sign-in it is the bare name, as every release has saved it."""
    return f"{name} by {user}" if user else name


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    file = settings.make_private(settings.home() / "drafts.db")
    try:
        with closing(sqlite3.connect(file, timeout=10)) as database, database:
            (version,) = database.execute("PRAGMA user_version").fetchone()
            require_readable(version, str(file))
            if not version:
                database.executescript(_SCHEMA)
            yield database
    except sqlite3.Error as error:
        raise SansoError(_("Cannot use the drafts in {file}: {cause}.", file=file, cause=error)) from None


def _source(rubric: Rubric) -> str:
    return json.dumps(rubric.to_data())


@lru_cache(maxsize=256)
def _parse(source: str) -> Rubric:
    return Rubric.from_data(json.loads(source))

"""Replies that were already paid for, by request key. Deleting the file costs only tokens."""

import logging
import os
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from cachetools import LRUCache

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.usage import Usage
from sanso.llm.request import Reply

_BATCH = 500
_BACKLOG = 100
_PUTS_BETWEEN_TRIMS = 500
_TABLES = """
PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
CREATE TABLE IF NOT EXISTS checked_replies (
    checksum INTEGER, key TEXT PRIMARY KEY,
    text TEXT, input INTEGER, output INTEGER, cached INTEGER, reasoning INTEGER
);
-- Apart, so that the first release can still use the file.
CREATE TABLE IF NOT EXISTS cache_writes (key TEXT PRIMARY KEY, written INTEGER);
"""
_log = logging.getLogger("sanso")


class CacheSize(NamedTuple):
    replies: int
    megabytes: float
    most_megabytes: float


class Cache:
    """Memory in front of SQLite. If the disk fails, replies stay in memory and judging goes on."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "cache-1.db"  # the number goes up only if its table changes
        self._lock = threading.Lock()
        self._memory: LRUCache[str, Reply] = LRUCache(50_000)
        self._connection: sqlite3.Connection | None = None
        self._unsaved: dict[str, Reply] = {}
        self._most_bytes = _most_megabytes() * 1e6
        self._puts = self._clearings = 0
        self.problem = ""
        """Why the last write did not reach the disk, if it did not."""

    def get(self, keys: Iterable[str]) -> dict[str, Reply]:
        with self._lock:
            self._notice_clearing()
            found = {key: self._memory.get(key) or self._unsaved.get(key) for key in keys}
            missing = [key for key, reply in found.items() if reply is None]
            try:
                for start in range(0, len(missing), _BATCH):
                    batch = missing[start : start + _BATCH]
                    query = (
                        "SELECT * FROM checked_replies LEFT JOIN cache_writes USING (key)"
                        f" WHERE key IN ({','.join('?' * len(batch))})"
                    )
                    for checksum, key, text, *counts, written in (
                        self._open().execute(query, batch).fetchall()
                    ):
                        if checksum == _checksum(key, text, *counts):
                            usage = Usage(*counts) + Usage(written=written) if written else Usage(*counts)
                            found[key] = self._memory[key] = Reply(text, usage)
            except (sqlite3.Error, OSError) as error:
                self._recover(error)
            return {key: reply for key, reply in found.items() if reply is not None}

    def put(self, key: str, reply: Reply) -> None:
        with self._lock:
            self._memory[key] = self._unsaved[key] = reply
            # A backlog goes a part at a time, so that a disk that stays full does not slow every call.
            keys = list(islice(reversed(self._unsaved), _BACKLOG))
            try:
                with self._open() as connection:
                    if self._puts % _PUTS_BETWEEN_TRIMS == 0:
                        self._trim(connection)
                    self._puts += 1
                    for unsaved in keys:
                        _insert(connection, unsaved, self._unsaved[unsaved])
            except (sqlite3.Error, OSError) as error:
                if not self.problem:
                    _log.warning("Sanso cannot write its cache, %s: %s", self._file, error)
                self.problem = f"{self._file}: {error}"
                self._recover(error)
            else:
                for saved in keys:
                    del self._unsaved[saved]
                self.problem = ""

    def size(self) -> CacheSize:
        with self._file_or_error() as connection:
            megabytes = round(_bytes_used(connection) / 1e6, 1)
            return CacheSize(_replies(connection), megabytes, self._most_bytes / 1e6)

    def clear(self) -> None:
        """Remove every reply, from the disk and from every process's memory."""
        settings.require_writable()
        with self._file_or_error() as connection:
            connection.executescript(
                "DELETE FROM checked_replies; DELETE FROM cache_writes;"
                f"PRAGMA user_version = {_clearings(connection) + 1}; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)"
            )
            self._file.with_suffix(".damaged").unlink(missing_ok=True)

    @contextmanager
    def _file_or_error(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._open()
            except (sqlite3.Error, OSError) as error:
                self._recover(error)
                raise SansoError(
                    _("Cannot read {file}: {cause}. Mend it or delete it.", file=self._file, cause=error)
                ) from None

    def _notice_clearing(self) -> None:
        with suppress(sqlite3.Error, OSError):
            clearings = _clearings(self._open())
            if clearings > self._clearings:
                self._memory.clear()
                self._unsaved.clear()
            self._clearings = clearings

    def _trim(self, connection: sqlite3.Connection) -> None:
        """Over the bound, the oldest replies go, until a tenth of it is free."""
        used = _bytes_used(connection)
        if used > self._most_bytes:
            excess = round(_replies(connection) * (1 - 0.9 * self._most_bytes / used))
            oldest = "SELECT key FROM checked_replies ORDER BY rowid LIMIT ?"
            for table in "cache_writes", "checked_replies":
                connection.execute(f"DELETE FROM {table} WHERE key IN ({oldest})", [excess])

    def _open(self) -> sqlite3.Connection:
        if self._connection is None or not self._file.exists():
            connection = sqlite3.connect(
                settings.make_private(self._file), timeout=10, check_same_thread=False
            )
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.executescript(_TABLES)
            self._connection = connection
        return self._connection

    def _recover(self, error: Exception) -> None:
        if self._connection:
            self._connection.close()
        self._connection = None
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            _log.warning("Sanso's cache, %s, is damaged. It is set aside, and a new one begins.", self._file)
            with suppress(OSError):
                self._file.replace(self._file.with_suffix(".damaged"))


def _most_megabytes() -> float:
    text = os.environ.get("SANSO_CACHE_MB") or "1000"
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise SansoError(_("SANSO_CACHE_MB must be a number above zero."))


def _insert(connection: sqlite3.Connection, key: str, reply: Reply) -> None:
    usage = reply.usage
    row = (key, reply.text, usage.input, usage.output, usage.cached, usage.reasoning)
    connection.execute("REPLACE INTO checked_replies VALUES (?, ?, ?, ?, ?, ?, ?)", (_checksum(*row), *row))
    if usage.written:
        connection.execute("REPLACE INTO cache_writes VALUES (?, ?)", (key, usage.written))


def _replies(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM checked_replies").fetchone()[0])


def _clearings(connection: sqlite3.Connection) -> int:
    """How often the file has been cleared. That is how other processes learn of it."""
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def _bytes_used(connection: sqlite3.Connection) -> int:
    query = "SELECT (page_count - freelist_count) * page_size"
    query += " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    return int(connection.execute(query).fetchone()[0])


def _checksum(*row: object) -> int:
    """SQLite does not notice damage inside a value, where it could change a score."""
    return zlib.crc32(ascii(row).encode())

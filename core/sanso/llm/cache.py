"""Replies that were already paid for, by request key. Deleting the file costs only tokens."""

import logging
import sqlite3
import threading
import zlib
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import astuple
from itertools import islice
from pathlib import Path

from cachetools import LRUCache

from sanso.domain.usage import Usage
from sanso.llm.request import Reply

_BATCH = 500
_BACKLOG = 100
_log = logging.getLogger("sanso")


class Cache:
    """Memory in front of SQLite. If the disk fails, replies stay in memory and judging goes on."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "cache-1.db"  # the number goes up only if its table changes
        self._lock = threading.Lock()
        self._memory: LRUCache[str, Reply] = LRUCache(50_000)
        self._connection: sqlite3.Connection | None = None
        self._unsaved: dict[str, Reply] = {}
        self.problem = ""
        """Why the last write did not reach the disk, if it did not."""

    def get(self, keys: Iterable[str]) -> dict[str, Reply]:
        with self._lock:
            found = {key: self._memory.get(key) or self._unsaved.get(key) for key in keys}
            missing = [key for key, reply in found.items() if reply is None]
            try:
                for start in range(0, len(missing), _BATCH):
                    batch = missing[start : start + _BATCH]
                    query = f"SELECT * FROM checked_replies WHERE key IN ({','.join('?' * len(batch))})"
                    for checksum, key, text, *usage in self._open().execute(query, batch).fetchall():
                        if checksum == _checksum(key, text, *usage):
                            found[key] = self._memory[key] = Reply(text, Usage(*usage))
            except (sqlite3.Error, OSError) as error:
                self._recover(error)
            return {key: reply for key, reply in found.items() if reply is not None}

    def put(self, key: str, reply: Reply) -> None:
        with self._lock:
            self._memory[key] = self._unsaved[key] = reply
            # A backlog goes a part at a time, so that a disk that stays full does not slow every call.
            keys = list(islice(reversed(self._unsaved), _BACKLOG))
            rows = [(key, self._unsaved[key].text, *astuple(self._unsaved[key].usage)) for key in keys]
            try:
                with self._open() as connection:
                    connection.executemany(
                        "REPLACE INTO checked_replies VALUES (?, ?, ?, ?, ?, ?, ?)",
                        [(_checksum(*row), *row) for row in rows],
                    )
            except (sqlite3.Error, OSError) as error:
                if not self.problem:
                    _log.warning("Sanso cannot write its cache, %s: %s", self._file, error)
                self.problem = f"{self._file}: {error}"
                self._recover(error)
            else:
                for saved in keys:
                    del self._unsaved[saved]
                self.problem = ""

    def _open(self) -> sqlite3.Connection:
        if self._connection is None or not self._file.exists():
            connection = sqlite3.connect(self._file, timeout=10, check_same_thread=False)
            connection.text_factory = lambda data: data.decode(errors="replace")
            connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS checked_replies (checksum INTEGER, key TEXT PRIMARY KEY,"
                " text TEXT, input INTEGER, output INTEGER, cached INTEGER, reasoning INTEGER)"
            )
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


def _checksum(*row: object) -> int:
    """SQLite does not notice damage inside a value, where it could change a score."""
    return zlib.crc32(ascii(row).encode())

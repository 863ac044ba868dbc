"""Creating and upgrading the embedded store. MLflow does both in place, where a kill spoils it for good."""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import sqlalchemy

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.settings import make_private
from sanso.store import private

_LOCK_SECONDS = 600


def prepare(file: Path) -> None:
    """Bring the store to the installed MLflow's schema, all at once, and keep a copy of what it was."""
    latest = private.latest_schema()
    if _revision(make_private(file)) == latest:
        return
    # SQLite's lock works on every system, and ends with a process that is killed.
    with closing(sqlite3.connect(make_private(file.with_suffix(".lock")), timeout=_LOCK_SECONDS)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        if (revision := _revision(file)) == latest:  # another process has just done it
            return
        with TemporaryDirectory(prefix="sanso-store-") as folder:
            new = Path(folder, file.name)
            _copy(file, new)
            _migrate(new)
            if revision:
                _copy(file, make_private(file.with_suffix(f".before-{latest}.db")))
            _copy(new, file)


def _revision(file: Path) -> str | None:
    with closing(sqlite3.connect(file, timeout=60)) as database:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = 'alembic_version'").fetchone():
            return None
        revision: str | None = database.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]
        return revision


def _migrate(file: Path) -> None:
    from alembic.util import CommandError

    engine = sqlalchemy.create_engine(f"sqlite:///{file.as_posix()}")
    try:
        private.create_or_upgrade_tables(engine)
    except CommandError:  # a revision that this MLflow does not know
        raise SansoError(_("A newer MLflow wrote this store. Upgrade the mlflow package.")) from None
    finally:
        engine.dispose()


def _copy(source: Path, target: Path) -> None:
    """In one transaction, which other processes with the file open also see."""
    with closing(sqlite3.connect(source)) as origin, closing(sqlite3.connect(target)) as copy:
        origin.backup(copy)

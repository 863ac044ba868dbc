"""Settings from the environment."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from sanso.base.errors import SansoError
from sanso.base.i18n import _

_exempt = ContextVar("exempt", default=False)


def home() -> Path:
    """The folder for the cache, drafts and the embedded store."""
    folder = Path(os.environ.get("SANSO_HOME") or "~/.sanso").expanduser().absolute()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SansoError(
            _(
                "Cannot create {folder}: {cause}. Set SANSO_HOME to a folder that you can write to.",
                folder=folder,
                cause=error.strerror,
            )
        ) from None
    return folder


def make_private(file: Path) -> Path:
    """Create a file for its owner alone, or make it so. SQLite gives its journals the same mode."""
    with suppress(OSError):  # whatever then opens the file says what is wrong
        if not file.exists():
            file.touch(0o600)
        elif file.stat().st_mode & 0o077:
            file.chmod(0o600)
    return file


def tracking_uri() -> str | None:
    return os.environ.get("MLFLOW_TRACKING_URI") or None


def default_model() -> str | None:
    return os.environ.get("SANSO_MODEL") or None


def read_only() -> bool:
    return os.environ.get("SANSO_READ_ONLY", "").lower() not in ("", "0", "false", "no")


def require_writable() -> None:
    """Called before every write and every model call."""
    if read_only() and not _exempt.get():
        raise SansoError(_("Sanso is in read-only mode: it writes nothing and calls no model."))


@contextmanager
def despite_read_only() -> Iterator[None]:
    """Only for putting the sample into an empty embedded store, which is part of creating it."""
    token = _exempt.set(True)
    try:
        yield
    finally:
        _exempt.reset(token)


def prepare_process() -> None:
    """Defaults for the dashboard and the CLI. Never for a user's notebook, whose process is theirs."""
    # Python's default collects so often that it costs a fifth of importing MLflow, or of reading a run.
    gc.set_threshold(50_000)
    # A page gives up the interpreter at every query, and by default waits 5 ms to get it back from a job.
    sys.setswitchinterval(0.001)
    # MLflow's own retries take minutes to report that it is down.
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "3")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_BACKOFF_FACTOR", "1")
    os.environ.setdefault("MLFLOW_LOGGING_LEVEL", "ERROR")

"""The dashboard's running jobs, noted on disk so that a restart can say what it stopped."""

import threading
from contextlib import suppress
from typing import TypedDict

import psutil

from sanso.store import drafts

_lock = threading.Lock()


class _Line(TypedDict):
    title: str
    process: int
    process_started: float


def note_start(owner: str, job_id: str, title: str) -> None:
    process = psutil.Process()
    line = _Line(title=title, process=process.pid, process_started=process.create_time())
    with _lock:
        drafts.remember(_key(owner), drafts.recall(_key(owner), {}) | {job_id: line})


def note_end(owner: str, job_id: str) -> None:
    if threading.main_thread().is_alive():  # otherwise the shutdown is what ended it
        with _lock:
            lines = drafts.recall(_key(owner), {})
            drafts.remember(_key(owner), {other: line for other, line in lines.items() if other != job_id})


def take_interrupted(owner: str) -> list[str]:
    """The titles of jobs whose process is gone. Each is given once."""
    with _lock:
        lines: dict[str, _Line] = drafts.recall(_key(owner), {})
        running = {job_id: line for job_id, line in lines.items() if _is_running(line)}
        if running != lines:
            drafts.remember(_key(owner), running)
    return [line["title"] for job_id, line in lines.items() if job_id not in running]


def _is_running(line: _Line) -> bool:
    """Another dashboard may share the home, and a process id may have been used again."""
    with suppress(psutil.Error):
        return bool(abs(psutil.Process(line["process"]).create_time() - line["process_started"]) < 1)
    return False


def _key(owner: str) -> str:
    return f"running jobs {owner}"

"""Five users on one `mlflow server` with PostgreSQL. They all share this machine's cores."""

import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from tests.support import servers

from .lab import CALLS, Row
from .model import DELAY
from .pages import WORK_LINK, clicks_on, clicks_row, opening_row
from .prose import make_works
from .stopwatch import PLOT, spread


@contextmanager
def postgresql():
    """A cluster of its own on loopback, which is deleted afterwards."""
    found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not found:
        raise RuntimeError("Install PostgreSQL: apt-get install postgresql")
    programs, port = Path(found).parent, servers.free_port()
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        run = partial(
            subprocess.run, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL, timeout=90
        )
        run([programs / "initdb", "-D", "data", "-U", "mlflow", "-A", "trust", "-E", "UTF8"])
        control = [programs / "pg_ctl", "-D", "data", "-l", "log"]
        run([*control, "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "start"])
        try:
            yield f"postgresql+psycopg2://mlflow@127.0.0.1:{port}/postgres"
        finally:
            run([*control, "-m", "immediate", "stop"])


def five_users(lab):
    """five users on PostgreSQL: judging, clicking, paying once, a preview beside a large job; then `pages`"""
    import psycopg2  # noqa: F401  the server needs it, and would take longer to say so

    with postgresql() as database:
        server = servers.mlflow_server(lab.folder, "--workers", "2", backend=database)
        try:
            yield from _cases(lab, {"MLFLOW_TRACKING_URI": server.url})
            for count in lab.size([100, 1000], [30]):
                yield from clicks_on(
                    lab, f"PostgreSQL, {count:,} works", count, MLFLOW_TRACKING_URI=server.url
                )
        finally:
            server.stop()


def _cases(lab, settings):
    users, count, twins = lab.size(5, 2), lab.size(100, 3), make_works(3)
    tables = [*(make_works(count) for _ in range(users)), twins, twins, make_works(3), make_works(100)]
    *runs, first, second, small, large = lab.new_runs(*tables, **settings)
    lab.model.reset()
    with ThreadPoolExecutor(users) as pool:
        judged = list(pool.map(partial(lab.judge, **settings), runs))
    seconds = max(done.shown for done in judged) - lab.model.counts()["first_call"]
    floor = -(-count * CALLS // 128) * DELAY
    yield Row(f"PostgreSQL: {users} users judge {count} works each", f"{seconds:.1f} s", f"{floor} s")

    with lab.dashboard(users, **settings) as tabs:
        # By a click, since five browsers that load a page at once would measure this machine alone.
        for tab, run in zip(tabs, runs, strict=True):
            tab.load(f"runs?run={run}", selector=WORK_LINK)
        for tab in tabs:
            tab.link("Scores").click()
        openings = [tab.finished("mean of", PLOT) for tab in tabs]
        yield opening_row(f"PostgreSQL: {users} users open {count} works each, at once", openings)
        seconds = dict(enumerate(_together(tabs, "Requirement", "Read every No"), 1))
        named = {f"user {number}:": each for number, each in seconds.items()}
        yield clicks_row(f"PostgreSQL: {users} users click at once", named, 0.3)

        for tab, run in zip(tabs, runs, strict=True):
            tab.tune(run, count)
            tab.type_edit("Is it clear? ALWAYS 5")
        edits = _together(tabs, "Preview", f"of {count} scores, {count} went up", PLOT)
        yield Row(f"PostgreSQL: {users} users edit at once, {count} works each", spread(edits), f"{DELAY} s")

        tabs[0].tune(first, 3)
        tabs[1].tune(second, 3)
        lab.model.reset(delay=6)  # long enough for the second click to find the calls in flight
        _together(tabs[:2], "Preview", "Last preview", PLOT)
        calls, once = lab.model.counts()["answered"], 3 * CALLS
        yield Row(
            "Two users need the same verdicts", f"{calls} calls", f"{once} calls", "floor", calls == once
        )

        tabs[0].tune(small, 3)
        lab.model.reset(capacity=48)
        tabs[1].start_evaluation(large)
        seconds = tabs[0].time("Preview", f"Calls: {once} ", PLOT)
        assert tabs[1].job_is_running, "the job ended before the preview did"
        case = "A preview of 3 works while another's job fills the provider"
        # It may have to wait for one round of the job's calls.
        yield Row(case, f"{seconds:.2f} s", f"{DELAY}–{2 * DELAY} s", "1.3× floor", seconds <= 2.6 * DELAY)


def _together(tabs, button, *signs):
    for tab in tabs:
        tab.button(button).click()
    return [tab.finished(*signs) for tab in tabs]

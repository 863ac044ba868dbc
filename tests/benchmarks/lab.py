"""What the cases share: works, servers, and commands with their time and memory.

This process never imports MLflow, because a child's peak memory starts from its parent's.
"""

import json
import os
import signal
import subprocess
import sys
import threading
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from typing import NamedTuple

from playwright.sync_api import sync_playwright

from sanso.domain.rubric import preset
from tests.support import servers
from tests.support.browser import launch

from .model import Model
from .stopwatch import TimedTab

RUBRIC = preset("first-episode-en")
CALLS = len(RUBRIC.criteria)
MODEL = "openai:/scripted"


class Row(NamedTuple):
    case: str
    sanso: str
    floor: str = ""
    target: str = ""
    met: bool | str | None = None
    mlflow: str = ""
    promptfoo: str = ""

    def __str__(self):
        met = {True: "yes", False: "**no**"}.get(self.met, self.met)
        cells = self.case, self.mlflow, self.promptfoo, self.sanso, self.floor, self.target, met
        return f"| {' | '.join(cell or '–' for cell in cells)} |"


class Done(NamedTuple):
    output: str
    status: int
    started: float
    shown: float
    """When the last output appeared, which is before the process has finished exiting."""
    cpu: float
    megabytes: float

    @property
    def seconds(self):
        return self.shown - self.started

    @property
    def json(self):
        return json.loads(self.output)


class Lab(ExitStack):
    def __init__(self, folder, quick, peers, hanna):
        super().__init__()
        self.folder, self.quick, self.peers, self.hanna = folder, quick, peers, hanna

    def size(self, full, quick):
        return quick if self.quick else full

    def side_by_side(self, tries):
        """For cases that mostly wait. Each of `tries` is called with a lab and a provider of its own."""

        def in_own_lab(attempt):
            (folder := self.new_path()).mkdir()
            with Lab(folder, self.quick, self.peers, self.hanna) as own:
                return attempt(own)

        with ThreadPoolExecutor(len(tries)) as pool:
            return dict(zip(tries, pool.map(in_own_lab, tries.values()), strict=True))

    def new_path(self, suffix=""):
        return self.folder / f"{uuid.uuid4().hex[:8]}{suffix}"

    def table(self, rows):
        file = self.new_path(".jsonl")
        file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        return file

    @cached_property
    def model(self):
        command, pipe = [sys.executable, "-m", "tests.benchmarks.model"], subprocess.PIPE
        process = self.enter_context(subprocess.Popen(command, cwd=servers.ROOT, stdin=pipe, stdout=pipe))
        return Model(process.stdout.readline().decode().strip())

    @cached_property
    def server(self):
        """The settings that lead to an `mlflow server` whose gateway endpoint `judge` is the model."""
        (folder := self.new_path()).mkdir()
        server = servers.mlflow_server(folder)
        self.callback(server.stop)
        self.chore("add_endpoint", self.model.url, MLFLOW_TRACKING_URI=server.url)
        return {"MLFLOW_TRACKING_URI": server.url}

    @cached_property
    def browser(self):
        browser = launch(self.enter_context(sync_playwright()))
        self.callback(browser.close)
        return browser

    @cached_property
    def settings(self):
        return {"OPENAI_BASE_URL": self.model.url, "SANSO_MODEL": MODEL, "PYTHONUNBUFFERED": "1"}

    def run(self, command, timeout=1800, accept=(0,), **settings):
        """A command that outlasts `timeout` is killed, and has the status -9."""
        environment = servers.clean_environment(
            **{"SANSO_HOME": str(self.folder / "home")} | self.settings | settings
        )
        output, log, started = self.new_path(".out"), self.new_path(".log"), time.time()
        with output.open("w") as out, log.open("w") as err:
            streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": err}
            process = subprocess.Popen(
                list(map(str, command)), cwd=servers.ROOT, env=environment, start_new_session=True, **streams
            )

        def kill():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        (timer := threading.Timer(timeout, kill)).start()
        try:
            _pid, status, usage = os.wait4(process.pid, 0)
        finally:
            timer.cancel()
            kill()
        process.returncode, text = os.waitstatus_to_exitcode(status), output.read_text()
        if process.returncode not in accept:
            raise RuntimeError(f"{command}: {process.returncode}\n{text[-1500:]}{log.read_text()[-1500:]}")
        shown, cpu = output.stat().st_mtime if text else time.time(), usage.ru_utime + usage.ru_stime
        return Done(text, process.returncode, started, shown, cpu, usage.ru_maxrss / 1024)

    def chore(self, name, *arguments, **settings):
        """Run a function of chores.py."""
        command = [sys.executable, "-m", "tests.benchmarks.chores", name, json.dumps(arguments)]
        return self.run(command, **settings)

    def sanso(self, *arguments, **settings):
        return self.run([sys.executable, "-m", "sanso", *arguments, "--json"], **settings)

    def new_runs(self, *tables, **settings):
        """Untimed, so one process imports them all."""
        return self.chore("import_runs", *(str(self.table(works)) for works in tables), **settings).json

    def new_run(self, works, **settings):
        return self.new_runs(works, **settings)[0]

    def judge(self, run, *options, **settings):
        """It fails on an error verdict, and if MLflow did not keep everything."""
        return self.sanso("judge", run, "--rubric", RUBRIC.name, *options, **settings)

    @contextmanager
    def dashboard(self, tabs=1, **settings):
        """Tabs on a new dashboard, each with a session of its own."""
        self.browser  # noqa: B018  started first, so that it does not compete with the dashboard
        server = servers.dashboard(self.folder / "home", **self.settings | settings)
        with ExitStack() as stack:
            stack.callback(server.stop)
            yield [stack.enter_context(TimedTab(self.browser, server)) for _ in range(tabs)]

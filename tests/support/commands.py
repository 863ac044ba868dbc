"""The `sanso` command as a process of its own, with the test's environment."""

import json
import subprocess
import sys
import time

from .servers import ROOT


def launch(*arguments, before="pass", **options):
    """`before` is Python that runs first, in the same process."""
    code = f"{before}\nimport sys; from sanso.cli import main; sys.exit(main())"
    command = [sys.executable, "-c", code, *map(str, arguments), "--json"]
    return subprocess.Popen(
        command, cwd=ROOT, text=True, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options
    )


def result_of(process):
    out, err = process.communicate(timeout=300)
    assert process.returncode == 0, err
    return json.loads(out)


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)

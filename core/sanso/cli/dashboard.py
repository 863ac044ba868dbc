"""`sanso`: the dashboard."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the pages. An editable install uses those of its clone.
APP = (_PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parents[1]) / "app.py"


def register(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="the dashboard's port (default: 8501)")
    parser.add_argument("--read-only", action="store_true", help="allow no write and no model call")
    parser.set_defaults(command=run)


def run(arguments: argparse.Namespace) -> int:
    # -P keeps a user's own `pages` folder in the working directory from being imported instead.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(APP)]
    if arguments.port:
        command += ["--server.port", str(arguments.port)]
    if arguments.read_only:
        os.environ["SANSO_READ_ONLY"] = "1"
    if os.name == "posix":
        os.execv(sys.executable, command)
    return subprocess.call(command)

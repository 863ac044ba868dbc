"""`sanso`: the dashboard."""

import os
import subprocess
import sys
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the pages. An editable install uses those of its clone.
APP = (_PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parents[1]) / "app.py"


def start(port: int | None) -> int:
    # -P keeps a user's own `pages` folder in the working directory from being imported instead.
    command = [sys.executable, "-P", "-m", "streamlit", "run", str(APP)]
    if port:
        command += ["--server.port", str(port)]
    if os.name == "posix":
        os.execv(sys.executable, command)
    return subprocess.call(command)

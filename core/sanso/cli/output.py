"""Results go to standard output, and everything else to standard error."""

import json
import os
import re
import sys
from typing import Any

import click

CHECK_FAILED = 3
"""The exit status of a check for CI. It is apart from 1, a failure, and 2, a wrong argument."""


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("json"))


def emit(data: Any, plain: str) -> None:
    try:
        print(json.dumps(data, allow_nan=False) if wants_json() else printable(plain), flush=True)
    except BrokenPipeError:  # `sanso scores … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def printable(text: str) -> str:
    """Without control characters: someone else's title must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)

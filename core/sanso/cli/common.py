"""What the subcommands share."""

import argparse
import json
import re
import sys
from collections.abc import Callable
from typing import Any, TypeAlias

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
RUBRIC_HELP = "a YAML file, a preset such as first-episode-en, a saved NAME@VERSION, or a frozen judge"


def add_command(
    commands: Commands, name: str, run: Callable[[argparse.Namespace], int], summary: str
) -> argparse.ArgumentParser:
    parser = commands.add_parser(name, help=summary, description=summary)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.set_defaults(command=run)
    return parser


def names(text: str) -> list[str]:
    """A comma-separated list."""
    return [name.strip() for name in text.split(",") if name.strip()]


def emit(arguments: argparse.Namespace, data: Any, plain: str) -> None:
    """The result, on standard output."""
    print(json.dumps(data, allow_nan=False) if arguments.json else printable(plain))


def printable(text: str) -> str:
    """Without control characters: someone else's title must not drive the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "", text)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)

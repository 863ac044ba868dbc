"""The `sanso` command. Its modules import the rest of Sanso only when a subcommand runs."""

import argparse
import os
import sys
from collections.abc import Sequence

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.cli import calibrating, checking, comparing, dashboard, judging, reporting, selecting, works


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sanso",
        description="Tune LLM-judge rubrics on MLflow runs. With no command, open the dashboard.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    imports = commands.add_parser("import", help="bring a file into MLflow")
    importers = imports.add_subparsers(title="what to import", metavar="KIND", required=True)
    dashboard.register(parser)
    works.register(importers)
    selecting.register(commands)
    judging.register(commands)
    checking.register(commands)
    calibrating.register(commands, importers)
    comparing.register(commands)
    reporting.register(commands)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    settings.prepare_process()
    try:
        status: int = arguments.command(arguments)
    except SansoError as error:
        print(f"sanso: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print(
            "sanso: Stopped. The same command goes on from here, and pays for nothing twice.", file=sys.stderr
        )
        return 130
    except BrokenPipeError:  # `sanso scores … | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    return status

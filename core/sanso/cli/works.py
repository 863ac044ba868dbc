"""`sanso import works`."""

import argparse

from sanso.cli.common import Commands, add_command, emit, say


def register(importers: Commands) -> None:
    parser = add_command(importers, "works", import_works, "save works as a new run")
    parser.add_argument("file", help="CSV, TSV, Excel, JSON, JSON Lines, or a folder of .txt or .md files")
    parser.add_argument("--experiment", required=True, help="its name; it is created if need be")
    parser.add_argument("--name", required=True, help="the new run's name")
    parser.add_argument("--reference", action="store_true", help="these are reference works")
    parser.add_argument("--attach-to", metavar="RUN", help="judge and plot these references with that run")
    parser.add_argument("--strip-ruby", action="store_true", help="remove Japanese ruby markup")


def import_works(arguments: argparse.Namespace) -> int:
    from sanso import api

    run = api.import_works(
        arguments.file,
        experiment=arguments.experiment,
        name=arguments.name,
        reference=arguments.reference,
        attach_to=arguments.attach_to,
        strip_ruby=arguments.strip_ruby,
    )
    say(f"Works imported: {run.size:,}")
    emit(arguments, {"run_id": run.id, "works": run.size}, run.id)
    return 0

"""`sanso import works`."""

from typing import Any

import click

import sanso
from sanso.cli import options
from sanso.cli.output import emit, say


@options.command("works")
@click.argument("file")
@click.option("--experiment", required=True, help="Its name. It is created if need be.")
@click.option("--name", required=True, help="The new run's name.")
@click.option("--reference", is_flag=True, help="These are reference works.")
@click.option("--attach-to", metavar="RUN", help="Judge and plot these references with that run.")
@click.option("--strip-ruby", is_flag=True, help="Remove Japanese ruby markup.")
@click.option(
    "--text", metavar="FIELD", help="The field that holds the text, such as output or choices.0.text."
)
@click.option("--id", metavar="FIELD", help="The field that holds each work's id. Default: work_id.")
@options.encoding
def import_works(file: str, **given: Any) -> None:
    """Save works as a new run.

    FILE is CSV, TSV, Excel, JSON, JSON Lines, or a folder of .txt or .md files.
    """
    run = sanso.import_works(file, **given)
    say(f"Works imported: {run.size:,}")
    emit({"run_id": run.id, "works": run.size}, run.id)

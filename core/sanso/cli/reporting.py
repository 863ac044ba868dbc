"""`sanso report`."""

from typing import Any

import click

import sanso
from sanso.base.i18n import LANGUAGES
from sanso.cli import options
from sanso.cli.output import emit


@options.command()
@click.argument("evaluation")
@click.argument("other", required=False)
@click.option("--output", "-o", required=True, metavar="FILE.html")
@click.option("--language", type=click.Choice(list(LANGUAGES)), help="Default: the rubric's language.")
@click.option(
    "--texts/--no-texts",
    default=True,
    show_default=True,
    help="The texts of the works shown. Quotes go with them.",
)
@click.option(
    "--quotes/--no-quotes", default=True, show_default=True, help="The judge's quotes and rationales."
)
@click.option(
    "--reference-texts/--no-reference-texts", show_default=True, help="With the texts, those of references."
)
@options.pair_on
def report(**given: Any) -> None:
    """Write a report for stakeholders, as one HTML file.

    With OTHER, a later evaluation, EVALUATION is the baseline.
    """
    path = sanso.report(**given)
    emit({"output": str(path), "bytes": path.stat().st_size}, str(path))

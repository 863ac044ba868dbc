"""`sanso select` and `sanso fields`."""

from typing import Any

import click

import sanso
from sanso.cli import options
from sanso.cli.output import emit, say


@options.command()
@click.option("--experiment", required=True, help="The experiment's name.")
@click.option("--name", required=True, help="The new run's name.")
@click.option("--since", metavar="DATE", help="The first day (UTC), or an ISO time.")
@click.option("--until", metavar="DATE", help="The last day (UTC), or an ISO time.")
@click.option("--tag", "tags", multiple=True, metavar="NAME=VALUE", help="A tag to require.")
@click.option("--feedback", multiple=True, metavar="NAME[=VALUE]", help="Feedback to require.")
@click.option("--prompt", metavar="NAME@VERSION", help="The linked prompt version.")
@click.option("--sample", type=int, metavar="N", help="Draw N of the matching traces.")
@click.option("--seed", default=0, help="The same seed draws the same sample.")
def select(tags: tuple[str, ...], **given: Any) -> None:
    """Link some of an experiment's traces to a new run."""
    from sanso.domain.selection import read_tags

    run = sanso.select(tags=read_tags(tags), **given)
    say(f"Traces linked to {run.name}: {run.size:,}")
    emit({"run_id": run.id, "traces": run.size, "prompts": run.prompts}, run.id)


@options.command()
@click.argument("run")
@click.option("--text", metavar="FIELD", help="The field that holds the text. It is saved on the run.")
@options.names("--inputs", help="With --text, the fields that are the inputs. Default: the whole request.")
@click.option("--automatic", is_flag=True, help="Forget the picked fields.")
def fields(run: str, inputs: list[str] | None, **given: Any) -> None:
    """List the fields of a run's traces, or say where their text is."""
    from sanso.domain.works import clipped

    found = sanso.fields(run, inputs=inputs or (), **given)
    if given["text"]:
        say(f"The text is now read from {given['text']}.")
    emit({"fields": found}, "\n".join(f"{name}\t{clipped(value, 80)}" for name, value in found.items()))


COMMANDS = [select, fields]

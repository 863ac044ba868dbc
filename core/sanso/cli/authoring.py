"""`sanso draft` and `sanso improve`. Each prints a rubric, and changes nothing."""

import shlex
from typing import Any

import click

import sanso
from sanso.cli import options
from sanso.cli.output import emit, say

_attempt = click.option("--attempt", default=0, metavar="N", help="Another number asks the model afresh.")


@options.command()
@click.argument("run")
@options.model("The model that writes it")
@click.option("--from", "material", type=click.Choice(["references", "feedback"]), help="Default: both.")
@click.option("--goal", default="", metavar="TEXT", help="A sentence on what a good text does.")
@options.names("--inputs", help="The inputs that judges see, with commas.")
@_attempt
@options.limits
def draft(**given: Any) -> None:
    """Have a model draft a rubric, and print it."""
    from sanso.domain.rubric import to_yaml
    from sanso.views.agreement.terminal import sources_sheet

    drafted = sanso.draft(**given)
    say(sources_sheet(drafted))
    for name in drafted.links:
        say(f"To test it against {name}: sanso link {shlex.quote(given['run'])} {shlex.quote(name)}")
    text = to_yaml(drafted.rubric)
    sources = {name: [passage._asdict() for passage in found] for name, found in drafted.sources.items()}
    emit({"rubric": text, "sources": sources}, text.rstrip("\n"))


@options.command()
@click.argument("run")
@options.judge()
@click.option("--criterion", help="Only this one. Default: every rated criterion.")
@options.repeats
@_attempt
@options.limits
def improve(**given: Any) -> int:
    """Reword a rubric to agree with people's ratings, and print it."""
    from sanso.domain.rubric import to_yaml
    from sanso.views.agreement.terminal import improvement_sheet

    found = sanso.improve(**given)
    say(improvement_sheet(found))
    text = to_yaml(found.rubric)
    emit(
        {"rubric": text, "criteria": {name: each.to_data() for name, each in found.criteria.items()}},
        text.rstrip("\n"),
    )
    return 1 if found.failed_calls else 0


COMMANDS = [draft, improve]

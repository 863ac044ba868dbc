"""`sanso publish`."""

from typing import Any

import click

import sanso
from sanso.cli import options
from sanso.cli.output import emit, say


@options.command()
@click.argument("judge")
@click.option("--experiment", required=True, help="The name of the experiment to monitor.")
@click.option(
    "--check", is_flag=True, help="Also measure how often they score as Sanso does. It calls the model."
)
@click.option("--works", default=20, show_default=True, metavar="N", help="How many works to check on.")
@options.limits
def publish(**given: Any) -> int:
    """Register a frozen judge as MLflow's own judges, for its monitoring."""
    done = sanso.publish(**given)
    matches = done.matches or {}
    for name, reason in done.left_out.items():
        say(f"Left out, {name}: {reason}")
    if done.replaced:
        say(f"New versions, which any monitoring now runs: {', '.join(done.replaced)}")
    for name, match in matches.items():
        say(f"{name}: {match}")
    if not matches:
        say("MLflow wraps them in its own prompt. --check measures how often they score as Sanso does.")
    say("To monitor, start them under Judges in MLflow's UI.")
    data = {"scorers": done.scorers, "left_out": done.left_out, "replaced": done.replaced}
    emit(
        data | {"matches": {name: match._asdict() for name, match in matches.items()}},
        "\n".join(done.scorers),
    )
    return int(any(match.errors for match in matches.values()))

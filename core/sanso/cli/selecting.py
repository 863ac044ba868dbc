"""`sanso select`, `sanso price` and `sanso cap`."""

from dataclasses import asdict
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
@click.argument("model")
@click.option("--input", type=float, metavar="USD")
@click.option("--output", type=float, metavar="USD", help="Reasoning tokens are output.")
@click.option("--cached", type=float, metavar="USD", help="Input that the provider had cached.")
@click.option("--reset", is_flag=True, help="Go back to the list price.")
def price(model: str, input: float | None, output: float | None, cached: float | None, reset: bool) -> None:
    """Show or set a model's US dollars per million tokens."""
    from sanso.llm import prices
    from sanso.workflows.browsing import connect
    from sanso.workflows.models import open_provider

    provider = open_provider(model, connect())
    given = prices.price_from(input, output, cached)
    if given or reset:
        prices.set_price(provider, given)
    found = prices.price_of(provider)
    source = "yours" if prices.own_price(provider) else "list" if found else "unknown"
    rates = asdict(found) if found else dict.fromkeys(["input", "output", "cached"])
    shown = [f"{name} ${rate:g}" for name, rate in rates.items() if rate is not None]
    plain = f"Per million tokens: {', '.join(shown)} ({source})" if found else "unknown"
    emit(rates | {"source": source}, plain)


@options.command()
@click.argument("dollars", type=float, required=False, metavar="[USD]")
@click.option("--off", is_flag=True, help="Remove the cap.")
def cap(dollars: float | None, off: bool) -> None:
    """Show or set the most that one job may spend."""
    from sanso.llm import prices

    if off and dollars is not None:
        raise click.UsageError("Give an amount or --off, not both.")
    if off or dollars is not None:
        prices.save_cap(dollars)
    saved = prices.saved_cap()
    emit({"cap": saved}, prices.dollars(saved) if saved else "no cap")


COMMANDS = [select, price, cap]

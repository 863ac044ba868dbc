"""`sanso check-model`, `download`, `price`, `cap` and `cache`."""

from dataclasses import asdict
from typing import Any

import click

import sanso
from sanso.cli import options
from sanso.cli.output import emit, say


@options.command("check-model")
@click.argument("model")
@options.settings("--param", "parameters", help="A parameter of that model, such as temperature=0.")
@options.max_cost
def check_model(**given: Any) -> int:
    """Make three real judge calls, and show what worked: schema, usage, cache hits and cost."""
    from sanso.workflows.spending import cost_text, usage_text

    found = sanso.check_model(**given)
    lines = {
        "Model": found.model,
        "Verdicts": f"{found.verdicts} of {found.asked} in {found.seconds} s. {found.cause}".strip(),
        "Schema": "followed" if found.schema else "not followed, so more replies may be unreadable",
        "Usage": usage_text(found.calls, found.usage) if found.usage else "not reported",
        "Cache hits": f"{found.cache_hits} of a possible {found.asked - 1} reported",
        "Cost": cost_text(found.cost).removeprefix("cost: "),
    }
    emit(asdict(found), "\n".join(f"{name:<12}{value}" for name, value in lines.items()))
    return 0 if found.verdicts == found.asked else 1


@options.command()
@click.argument("model")
def download(model: str) -> None:
    """Download a Hugging Face model, for use as local:/MODEL."""
    from sanso.workflows import models

    name = model.removeprefix("local:/")
    folder, needed = models.download(name), models.local_model(name).memory or 0
    say(f"It needs about {needed:.1f} GB of memory.")
    emit({"folder": str(folder), "memory_gb": round(needed, 1)}, str(folder))


@options.command()
@click.argument("model")
@click.option("--input", type=float, metavar="USD")
@click.option("--output", type=float, metavar="USD", help="Reasoning tokens are output.")
@click.option("--cached", type=float, metavar="USD", help="Input that the provider had cached.")
@click.option("--reset", is_flag=True, help="Go back to the list price.")
def price(model: str, input: float | None, output: float | None, cached: float | None, reset: bool) -> None:
    """Show or set a model's US dollars per million tokens."""
    from sanso.workflows.browsing import connect
    from sanso.workflows.models import open_provider
    from sanso.workflows.spending import pricing

    if reset or (input, output, cached) != (None, None, None):
        sanso.set_price(model, input=input, output=output, cached=cached)
    found, source = pricing(open_provider(model, connect()))
    rates = asdict(found) if found else dict.fromkeys(["input", "output", "cached"])
    shown = [f"{name} ${rate:g}" for name, rate in rates.items() if rate is not None]
    plain = f"Per million tokens: {', '.join(shown)} ({source})" if found else "unknown"
    emit(rates | {"source": source}, plain)


@options.command()
@click.argument("dollars", type=float, required=False, metavar="[USD]")
@click.option("--off", is_flag=True, help="Remove the cap.")
def cap(dollars: float | None, off: bool) -> None:
    """Show or set the most that one job may spend."""
    from sanso.workflows import spending

    if off and dollars is not None:
        raise click.UsageError("Give an amount or --off, not both.")
    if off or dollars is not None:
        spending.save_cap(dollars)
    saved = spending.saved_cap()
    emit({"cap": saved}, spending.dollars(saved) if saved else "no cap")


@options.command()
@click.option("--clear", is_flag=True, help="Remove every reply. Judging anything again then pays again.")
def cache(clear: bool) -> None:
    """Show or clear the cache of replies that were paid for."""
    from sanso.workflows.spending import cache_size

    if clear:
        sanso.clear_cache()
    size = cache_size()
    emit(size._asdict(), f"Replies: {size.replies:,} · {size.megabytes:,} of {size.most_megabytes:,g} MB")


COMMANDS = [check_model, download, price, cap, cache]

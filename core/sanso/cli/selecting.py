"""`sanso select`, `sanso price` and `sanso cap`."""

import argparse

from sanso.cli.common import Commands, add_command, emit, say


def register(commands: Commands) -> None:
    parser = add_command(commands, "select", select, "link some of an experiment's traces to a new run")
    parser.add_argument("--experiment", required=True, help="the experiment's name")
    parser.add_argument("--name", required=True, help="the new run's name")
    parser.add_argument("--since", metavar="DATE", help="the first day (UTC), or an ISO time")
    parser.add_argument("--until", metavar="DATE", help="the last day (UTC), or an ISO time")
    parser.add_argument("--tag", action="append", default=[], metavar="NAME=VALUE", help="a tag to require")
    parser.add_argument("--prompt", metavar="NAME@VERSION", help="the linked prompt version")
    parser.add_argument("--sample", type=int, metavar="N", help="draw N of the matching traces")
    parser.add_argument("--seed", type=int, default=0, help="the same seed draws the same sample")

    parser = add_command(commands, "price", price, "show or set a model's US dollars per million tokens")
    parser.add_argument("model", help="gateway:/ENDPOINT, openai:/MODEL or local:/ID")
    parser.add_argument("--input", type=float, metavar="USD")
    parser.add_argument("--output", type=float, metavar="USD", help="reasoning tokens are output")
    parser.add_argument("--cached", type=float, metavar="USD", help="input that the provider had cached")
    parser.add_argument("--reset", action="store_true", help="go back to the list price")

    parser = add_command(commands, "cap", cap, "show or set the most that one job may spend")
    change = parser.add_mutually_exclusive_group()
    change.add_argument("dollars", nargs="?", type=float, metavar="USD")
    change.add_argument("--off", action="store_true", help="remove the cap")


def select(arguments: argparse.Namespace) -> int:
    from sanso import api
    from sanso.domain.selection import read_tags

    run = api.select(
        arguments.experiment,
        name=arguments.name,
        since=arguments.since,
        until=arguments.until,
        tags=read_tags(arguments.tag),
        prompt=arguments.prompt,
        sample=arguments.sample,
        seed=arguments.seed,
    )
    say(f"Traces linked to {run.name}: {run.size:,}")
    emit(arguments, {"run_id": run.id, "traces": run.size, "prompts": run.prompts}, run.id)
    return 0


def price(arguments: argparse.Namespace) -> int:
    from dataclasses import asdict

    from sanso.llm import prices
    from sanso.workflows.browsing import connect
    from sanso.workflows.models import open_provider

    provider = open_provider(arguments.model, connect())
    given = prices.price_from(arguments.input, arguments.output, arguments.cached)
    if given or arguments.reset:
        prices.set_price(provider, given)
    found = prices.price_of(provider)
    source = "yours" if prices.own_price(provider) else "list" if found else "unknown"
    rates = asdict(found) if found else dict.fromkeys(["input", "output", "cached"])
    shown = [f"{name} ${rate:g}" for name, rate in rates.items() if rate is not None]
    plain = f"Per million tokens: {', '.join(shown)} ({source})" if found else "unknown"
    emit(arguments, rates | {"source": source}, plain)
    return 0


def cap(arguments: argparse.Namespace) -> int:
    from sanso.llm import prices

    if arguments.off or arguments.dollars is not None:
        prices.save_cap(arguments.dollars)
    saved = prices.saved_cap()
    emit(arguments, {"cap": saved}, prices.dollars(saved) if saved else "no cap")
    return 0

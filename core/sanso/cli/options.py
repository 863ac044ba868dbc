"""The options that several commands share. Each gives a value under its Python argument's name."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])


class Command(click.Command):
    """One that takes `--json`."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params.append(
            click.Option(
                ["--json"],
                is_flag=True,
                expose_value=False,
                callback=_note_json,
                help="Print the result as JSON.",
            )
        )


def command(name: str | None = None) -> Callable[[Callable[..., int | None]], click.Command]:
    """What the function returns is the exit status."""
    return click.command(name, cls=Command)


def names(*declarations: str, help: str) -> Callable[[F], F]:
    """A list with commas."""
    return click.option(*declarations, metavar="FIELDS", callback=_split, help=help)


def settings(*declarations: str, help: str, metavar: str = "NAME=VALUE") -> Callable[[F], F]:
    """It can be repeated, and gives a dict. A value is JSON if it can be."""
    return click.option(*declarations, multiple=True, metavar=metavar, callback=_read_settings, help=help)


def rubric(*aliases: str, required: bool = True) -> Callable[[F], F]:
    text = "A YAML file, a preset such as first-episode-en, a saved NAME@VERSION, or a frozen judge."
    return click.option("--rubric", *aliases, "rubric", required=required, help=text)


def model(role: str = "The judge model", default: str = "SANSO_MODEL") -> Callable[[F], F]:
    """`--model` and `--param`."""
    return _together(
        click.option(
            "--model", help=f"{role}: gateway:/ENDPOINT, openai:/MODEL or local:/ID. Default: {default}."
        ),
        settings("--param", "parameters", help="A parameter of that model, such as temperature=0."),
    )


def judge(*rubric_aliases: str, required: bool = True) -> Callable[[F], F]:
    """`--rubric`, `--model`, `--param` and `--inputs`."""
    return _together(
        rubric(*rubric_aliases, required=required),
        model(),
        names("--inputs", help="The inputs that judges see, with commas."),
    )


def limits(function: F) -> F:
    """`--concurrency` and `--max-cost`, for every command that calls a model."""
    return _together(
        click.option("--concurrency", type=int, metavar="N", help="The most calls at once. Default: 128."),
        max_cost,
    )(function)


def max_cost(function: F) -> F:
    text = "Stop after spending this. Default: `sanso cap`."
    return click.option("--max-cost", type=float, metavar="USD", help=text)(function)


def repeats(function: F) -> F:
    return click.option("--repeats", default=1, metavar="K", help="Judge everything K times.")(function)


def encoding(function: F) -> F:
    return click.option("--encoding", metavar="NAME", help="The file's, such as cp932. Default: detect it.")(
        function
    )


def pair_on(function: F) -> F:
    return names("--pair-on", help="The fields on which works pair up. Default: their inputs.")(function)


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def add(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return add


def _note_json(context: click.Context, _option: click.Parameter, wanted: bool) -> None:
    context.meta["json"] = wanted


def _split(_context: click.Context, _option: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else [name.strip() for name in text.split(",") if name.strip()]


def _read_settings(_context: click.Context, _option: click.Parameter, items: Sequence[str]) -> dict[str, Any]:
    from sanso.domain.judge import read_parameters

    return read_parameters(items)

"""`sanso freeze`, `sanso compare`, `sanso generate` and `sanso adopt`."""

import argparse
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sanso.base.errors import SansoError
from sanso.cli.common import RUBRIC_HELP, Commands, add_command, emit, names, say

if TYPE_CHECKING:
    from sanso.analysis.comparison import Comparison

REGRESSION = 3
"""The exit status of `--check`. It is apart from 1, a failure, and 2, a wrong argument."""


def register(commands: Commands) -> None:
    parser = add_command(commands, "freeze", freeze, "name a judge, and fix it with a run's inputs")
    parser.add_argument("run", help="an evaluation; or any run, with --rubric and --model")
    parser.add_argument("--name", required=True, help="use it afterwards as --rubric NAME")
    parser.add_argument("--rubric", help=RUBRIC_HELP)
    parser.add_argument("--inputs", type=names, metavar="FIELDS", help="the inputs that it sees, with commas")
    _model_options(parser, "the judge model")

    parser = add_command(commands, "compare", compare, "say whether a version is better than a baseline")
    parser.add_argument("baseline", metavar="A", help="an evaluation; or any run, with --rubric")
    parser.add_argument("others", metavar="B", nargs="+", help="what to compare with it")
    parser.add_argument("--pair-on", type=names, metavar="FIELDS", help="the fields that pair works up")
    parser.add_argument("--rubric", "--judge", help="first judge all alike, with a frozen judge or a rubric")
    _model_options(parser, "the judge model")
    _check_option(parser)

    parser = add_command(commands, "generate", generate, "generate on a run's inputs with another prompt")
    parser.add_argument("run", help="the baseline: a run, or an evaluation whose judge is used again")
    parser.add_argument("--prompt", required=True, help="NAME@VERSION, or a file to save as the next version")
    parser.add_argument("--judge", metavar="NAME", help="the frozen judge to judge both versions with")
    parser.add_argument("--add", metavar="FILE", help="a table of more inputs, for both versions")
    parser.add_argument("--dataset", metavar="NAME", help="an MLflow dataset of more inputs")
    parser.add_argument("--both", action="store_true", help="generate the old version afresh too")
    parser.add_argument("--old-prompt", metavar="NAME@VERSION", help="if the run is not linked to its prompt")
    parser.add_argument("--message", default="", help="what changed in the prompt")
    _model_options(parser, "the model that writes (default: the run's)")
    _check_option(parser)

    parser = add_command(commands, "adopt", adopt, "print a rubric made from a notebook's judges")
    parser.add_argument("run", help="a run that mlflow.genai.evaluate judged")
    parser.add_argument(
        "--layer",
        action="append",
        default=[],
        metavar="NAME=LAYER",
        help="requirement, quality, diagnostic or ignored",
    )


def freeze(arguments: argparse.Namespace) -> int:
    from sanso import api

    frozen = api.freeze(
        arguments.run,
        name=arguments.name,
        rubric=arguments.rubric,
        inputs=arguments.inputs,
        **_model(arguments),
    )
    judge = frozen.judge
    say(f"Frozen: {judge.model} ({judge.identity}) · {len(frozen.works):,} works · {frozen.standing}")
    data = {
        "name": frozen.name,
        "model": judge.model,
        "answerer": str(judge.identity),
        "works": len(frozen.works),
    }
    emit(arguments, data | {"baseline": frozen.baseline, "calibration": frozen.calibration}, frozen.name)
    return 0


def compare(arguments: argparse.Namespace) -> int:
    from sanso import api
    from sanso.views.comparison.text import error_count

    runs = [arguments.baseline, *arguments.others]
    found = api.compare_versions(
        runs, pair_on=arguments.pair_on, rubric=arguments.rubric, **_model(arguments)
    )
    if any(each.kind == "refused" for each in found):
        say("To judge them alike, add --rubric with a frozen judge, or with a rubric and --model.")
    return _report(arguments, found, {}) or int(bool(arguments.rubric) and any(map(error_count, found)))


def generate(arguments: argparse.Namespace) -> int:
    from dataclasses import asdict

    from sanso import api
    from sanso.views.comparison.text import error_count

    if arguments.check and not arguments.judge:
        raise SansoError("--check needs --judge.")
    done = api.generate(
        arguments.run,
        **_prompt(arguments.prompt),
        **_model(arguments),
        **{name: getattr(arguments, name) for name in ("judge", "dataset", "both", "old_prompt", "message")},
        add=arguments.add or (),
    )
    say(f"Generated with {done.prompt}: run {done.runs[1]}, against run {done.runs[0]}")
    for message in *done.adjustments, *(f"No text for {label}: {cause}" for label, cause in done.failures):
        say(message)
    data = {"run_id": done.runs[1], **asdict(done)}
    if not done.evaluations:
        emit(arguments, data, done.runs[1])
        return int(bool(done.failures))
    found = api.compare_versions(done.evaluations)
    return _report(arguments, found, data) or int(bool(done.failures or error_count(found[0])))


def adopt(arguments: argparse.Namespace) -> int:
    from sanso import api
    from sanso.domain.judge import read_parameters
    from sanso.domain.rubric import to_yaml

    rubric = api.notebook_rubric(arguments.run, layers=read_parameters(arguments.layer))
    emit(arguments, rubric.to_data(), to_yaml(rubric).rstrip("\n"))
    return 0


def _model_options(parser: argparse.ArgumentParser, summary: str) -> None:
    parser.add_argument("--model", help=summary)
    parser.add_argument("--param", action="append", default=[], metavar="NAME=VALUE", help="its parameter")


def _check_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--check",
        action="store_true",
        help=f"for CI: exit with {REGRESSION} on worse, a new requirement failure, errors or unlike judges",
    )


def _model(arguments: argparse.Namespace) -> dict[str, Any]:
    from sanso.domain.judge import read_parameters

    return {"model": arguments.model, "parameters": read_parameters(arguments.param)}


def _prompt(argument: str) -> dict[str, Any]:
    from pathlib import Path

    from sanso.workflows.generation.versions import read_template

    path = Path(argument).expanduser()
    return (
        {"prompt": argument} if "@" in argument and not path.is_file() else {"template": read_template(path)}
    )


def _report(arguments: argparse.Namespace, found: Sequence["Comparison"], extra: dict[str, Any]) -> int:
    from sanso.views.comparison.terminal import comparison_sheet
    from sanso.workflows.browsing import connect, load_frozen
    from sanso.workflows.comparison import is_regression, to_data

    store = connect()
    for name in dict.fromkeys(each.frozen_as for each in found if each.comparable and each.frozen_as):
        with suppress(SansoError):  # it was deleted since
            say(f"Frozen judge {name}: {load_frozen(store, name).standing}")
    data = [to_data(each) for each in found]
    sheet = "" if arguments.json else "\n\n\n".join(map(comparison_sheet, found))
    emit(arguments, extra | (data[0] if len(data) == 1 else {"comparisons": data}), sheet)
    return REGRESSION if arguments.check and any(map(is_regression, found)) else 0

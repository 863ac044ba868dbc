"""`sanso judge`, `sanso scores` and `sanso download`."""

import argparse

from sanso.cli.common import RUBRIC_HELP, Commands, add_command, emit, names, say


def register(commands: Commands) -> None:
    parser = add_command(
        commands, "judge", judge, "judge copies of a run's works, and save them as a new run"
    )
    parser.add_argument("run", help="a run id, or the URL of a run")
    parser.add_argument("--rubric", required=True, help=RUBRIC_HELP)
    parser.add_argument(
        "--model", help="gateway:/ENDPOINT, openai:/MODEL or local:/ID (default: SANSO_MODEL)"
    )
    parser.add_argument(
        "--inputs", type=names, metavar="FIELDS", help="the inputs that judges see, with commas"
    )
    parser.add_argument(
        "--param", action="append", default=[], metavar="NAME=VALUE", help="a model parameter"
    )
    parser.add_argument(
        "--references", action="append", default=[], metavar="RUN", help="more reference works"
    )
    parser.add_argument("--repeats", type=int, default=1, metavar="K", help="judge everything K times")
    parser.add_argument("--concurrency", type=int, metavar="N", help="most calls at once (default: 128)")
    parser.add_argument(
        "--max-cost", type=float, metavar="USD", help="pause after spending this (default: `sanso cap`)"
    )
    parser.add_argument("--name", help="the new run's name")

    parser = add_command(commands, "scores", scores, "show an evaluation's scores")
    parser.add_argument("evaluation", help="the run id of an evaluation")

    parser = add_command(commands, "download", download, "download a model for use as local:/MODEL")
    parser.add_argument("model", help="a Hugging Face id")


def judge(arguments: argparse.Namespace) -> int:
    from dataclasses import asdict

    from sanso import api
    from sanso.domain.judge import read_parameters
    from sanso.workflows.spending import cost_text, usage_text

    result = api.judge(
        arguments.run,
        rubric=arguments.rubric,
        model=arguments.model,
        inputs=arguments.inputs,
        parameters=read_parameters(arguments.param),
        references=arguments.references,
        repeats=arguments.repeats,
        concurrency=arguments.concurrency,
        max_cost=arguments.max_cost,
        name=arguments.name,
    )
    say(
        f"Works: {result.works:,} · cached: {result.cached:,} · errors: {result.errors:,}\n"
        f"{usage_text(result.calls, result.usage)} · {cost_text(result.cost)}"
        f" · {result.seconds:.1f} s"
    )
    if result.unusable:
        say(f"Traces left out as failed, unfinished or of unknown shape: {result.unusable:,}")
    if result.errors:
        say(f"`sanso scores {result.run_id}` shows the errors. The same command again pays only for those.")
    emit(arguments, asdict(result), result.run_id)
    return 1 if result.errors else 0


def scores(arguments: argparse.Namespace) -> int:
    from sanso.views.scores.terminal import score_sheet
    from sanso.workflows.browsing import connect, get_run, read_evaluation
    from sanso.workflows.scores import score_table

    store = connect()
    evaluation = read_evaluation(store, get_run(store, arguments.evaluation))
    say(evaluation.provenance)
    rows = score_table(evaluation).to_dict("records") if arguments.json else None
    emit(arguments, rows, "" if arguments.json else score_sheet(evaluation))
    return 0


def download(arguments: argparse.Namespace) -> int:
    from sanso.llm.providers import local

    folder = str(local.download(arguments.model.removeprefix("local:/")))
    emit(arguments, {"folder": folder}, folder)
    return 0

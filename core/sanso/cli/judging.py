"""`sanso judge` and `sanso scores`."""

from dataclasses import asdict
from typing import Any

import click

import sanso
from sanso.cli import options
from sanso.cli.output import CHECK_FAILED, emit, say, wants_json


@options.command()
@click.argument("run")
@options.judge()
@click.option("--references", multiple=True, metavar="RUN", help="More reference works.")
@options.repeats
@options.limits
@click.option("--name", help="The new run's name.")
def judge(**given: Any) -> int:
    """Judge copies of a run's works, and save them as a new run.

    RUN is a run id, or the URL of a run.
    """
    from sanso.workflows.spending import cost_text, usage_text

    result = sanso.judge(**given)
    say(
        f"Works: {result.works:,} · cached: {result.cached:,} · errors: {result.errors:,}\n"
        f"{usage_text(result.calls, result.usage)} · {cost_text(result.cost)}"
        f" · {result.seconds:.1f} s"
    )
    if result.unusable:
        say(f"Traces left out as failed, unfinished or of unknown shape: {result.unusable:,}")
    if result.errors:
        say(result.cause)
        say(f"`sanso scores {result.run_id}` shows the errors. The same command again pays only for those.")
    emit(asdict(result), result.run_id)
    return 1 if result.errors else 0


@options.command()
@click.argument("evaluation")
@options.settings(
    "--at-least",
    help=f"For CI: exit with {CHECK_FAILED} below this mean or pass rate, or if a verdict is undecided. "
    "NAME is a criterion, quality or requirement.",
)
def scores(evaluation: str, at_least: dict[str, Any]) -> int:
    """Show an evaluation's scores."""
    from sanso.views.scores.terminal import score_sheet
    from sanso.workflows.browsing import connect, open_evaluation
    from sanso.workflows.scores import score_table
    from sanso.workflows.thresholds import check_thresholds

    found = open_evaluation(connect(), evaluation)
    thresholds = check_thresholds(found, at_least)
    say(found.provenance)
    if wants_json():
        emit(score_table(found).to_dict("records"), "")
    else:
        emit(None, score_sheet(found))
    for threshold in thresholds:
        say(str(threshold))
    return 0 if all(threshold.is_met for threshold in thresholds) else CHECK_FAILED


COMMANDS = [judge, scores]

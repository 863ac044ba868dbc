"""`sanso agreement`, ratings and scores as files, and reference works as regression tests."""

from typing import Any

import click

import sanso
from sanso.cli import options
from sanso.cli.output import emit, say

_run = click.option("--run", required=True, help="A run id, or the URL of a run.")
_skip_unknown = click.option(
    "--skip-unknown-works", is_flag=True, help="Leave out rows about works that the run lacks."
)


def _bound(text: str) -> float | str:
    """A number, or else one of a scale's labels."""
    try:
        return float(text)
    except ValueError:
        return text


@options.command("ratings")
@click.argument("file")
@_run
@options.rubric(required=False)
@click.option("--random-sample", is_flag=True, help="The rated works were picked at random from the run.")
@_skip_unknown
@options.encoding
def import_ratings(**given: Any) -> None:
    """Add people's ratings to a run's works.

    FILE is CSV, TSV, Excel, JSON or JSON Lines. The rubric gives the scales; by default it is the one that
    the run was last judged with.
    """
    done = sanso.import_ratings(**given)
    say(done.summary)
    emit(done._asdict(), str(done.ratings))


@options.command("scores")
@click.argument("file")
@_run
@options.rubric()
@click.option("--model", metavar="LABEL", help="Who gave the scores. Default: the file's name.")
@_skip_unknown
@options.encoding
def import_scores(**given: Any) -> None:
    """Save another tool's scores as an evaluation.

    FILE is CSV, TSV, Excel, JSON or JSON Lines.
    """
    done = sanso.import_scores(**given)
    say(f"Scores: {done.scores:,} · rows left out: {done.skipped:,}")
    emit(done._asdict(), done.run_id)


@options.command()
@click.argument("evaluation")
@click.argument("others", nargs=-1)
@click.option(
    "--try", "try_models", multiple=True, metavar="MODEL", help="Judge the rated works with it too."
)
@options.limits
def agreement(evaluation: str, others: tuple[str, ...], **given: Any) -> None:
    """Compare an evaluation with people's ratings.

    OTHERS are evaluations of the same works. Each is set against the first, with its cost.
    """
    from sanso.views.agreement.terminal import agreement_sheet, choice_sheet

    found = sanso.agreement(evaluation, *others, **given)
    say(f"Works: {found['works']:,} · raters: {found['raters']:,} · ratings: {found['ratings']:,}")
    if found["unused"]:
        say(f"Ratings that fit no criterion or scale here: {', '.join(found['unused'])}. See `sanso link`.")
    if not found["works"]:
        say("No work has both a verdict and a rating. Use the Rate page, or `sanso import ratings`.")
    emit(found, choice_sheet(found) if "judges" in found else agreement_sheet(found))


@options.command()
@click.argument("run")
@click.argument("feedback")
@click.option(
    "--criterion", help="What it is about. Default: a thumb up means that every requirement passes."
)
@click.option("--remove", is_flag=True, help="Stop counting it.")
def link(**given: Any) -> None:
    """Count feedback, such as user_feedback, as ratings."""
    sanso.link(**given)
    emit(given, "Saved.")


@options.command()
@click.argument("what", type=click.Choice(["scores", "ratings"]))
@click.argument("run")
@click.option(
    "--output",
    required=True,
    metavar="FILE",
    help="It ends in .csv or .xlsx. For scores, .md gives a row per work.",
)
def export(what: str, run: str, output: str) -> None:
    """Write scores or ratings to a file.

    RUN is an evaluation; for ratings, any run.
    """
    write = sanso.export_scores if what == "scores" else sanso.export_ratings
    emit({"file": output, "rows": write(run, output)}, output)


@options.command()
@click.argument("run")
@click.argument("work_id")
@click.option("--criterion", default="", help="A quality criterion. Default: all of them.")
@click.option("--at-least", type=_bound, metavar="SCORE")
@click.option("--at-most", type=_bound, metavar="SCORE")
@click.option("--above-generated", is_flag=True, default=None, help="Above the generated works' mean.")
@click.option("--never", metavar="TEXT", help="A misjudgement that no rationale may commit.")
def expect(run: str, work_id: str, criterion: str, **kinds: Any) -> None:
    """Give a reference work an expectation.

    RUN is the reference run, or a run that it is attached to.
    """
    given: list[Any] = [kind for kind, value in kinds.items() if value is not None]
    if len(given) != 1:
        raise click.UsageError("Give one of --at-least, --at-most, --above-generated and --never.")
    kind = given[0]
    score = kinds[kind] if kind in ("at_least", "at_most") else None
    sanso.expect(run, work_id, kind, criterion=criterion, score=score, misjudgement=kinds["never"] or "")
    emit({"work_id": work_id, "kind": kind}, "Saved.")


@options.command("check-references")
@click.argument("run")
@options.judge()
@options.repeats
@options.limits
def check_references(**given: Any) -> int:
    """Run the references' expectations, as for CI."""
    found = sanso.check_references(**given)
    lines = []
    for outcome in found:
        lines.append("{status}\t{work_id}\t{expectation}\t{detail}".format(**outcome))
        lines += ["\t{criterion}: “{quote}”".format(**quote) for quote in outcome["quotes"]]
    met = sum(outcome["status"] == "pass" for outcome in found)
    say(f"Expectations met: {met} of {len(found)}")
    emit({"passed": met == len(found), "expectations": found}, "\n".join(lines))
    return 0 if met == len(found) else 1


COMMANDS = [agreement, link, export, expect, check_references]

"""`sanso agreement`, ratings and scores as files, and reference works as regression tests."""

import argparse
from typing import Any

from sanso.cli.common import RUBRIC_HELP, Commands, add_command, emit, names, say

_RUN_HELP = "a run id, or the URL of a run"
_COLUMNS = ("exact", "within_one", "bias", "kappa", "kendall", "spearman", "rater_alpha")


def register(commands: Commands, importers: Commands) -> None:
    _importer(importers, "ratings", import_ratings, "add people's ratings to a run's works")
    parser = _importer(importers, "scores", import_scores, "save another tool's scores as an evaluation")
    parser.add_argument("--rubric", required=True, help=RUBRIC_HELP)
    parser.add_argument("--model", metavar="LABEL", help="who gave the scores (default: the file's name)")

    parser = add_command(commands, "agreement", agreement, "compare an evaluation with people's ratings")
    parser.add_argument("evaluation", help="the run id of an evaluation")

    parser = add_command(commands, "export", export, "write scores or ratings to a CSV or Excel file")
    parser.add_argument("what", choices=("scores", "ratings"))
    parser.add_argument("run", help="an evaluation; for ratings, any run")
    parser.add_argument("--output", required=True, metavar="FILE", help="ends in .csv or .xlsx")

    parser = add_command(commands, "expect", expect, "give a reference work an expectation")
    parser.add_argument("run", help="the reference run, or a run that it is attached to")
    parser.add_argument("work_id")
    parser.add_argument("--criterion", default="", help="a quality criterion (default: all of them)")
    kind = parser.add_mutually_exclusive_group(required=True)
    kind.add_argument("--at-least", type=float, metavar="SCORE")
    kind.add_argument("--at-most", type=float, metavar="SCORE")
    kind.add_argument("--above-generated", action="store_true", help="above the generated works' mean")
    kind.add_argument("--never", metavar="TEXT", help="a misjudgement that no rationale may commit")

    parser = add_command(commands, "check-references", check, "run the references' expectations, as for CI")
    parser.add_argument("run", help=_RUN_HELP)
    parser.add_argument("--rubric", required=True, help=RUBRIC_HELP)
    parser.add_argument("--model", help="as for `sanso judge`")
    parser.add_argument("--inputs", type=names, metavar="FIELDS", help="as for `sanso judge`")
    parser.add_argument(
        "--param", action="append", default=[], metavar="NAME=VALUE", help="a model parameter"
    )


def _importer(importers: Commands, name: str, run: Any, summary: str) -> argparse.ArgumentParser:
    parser = add_command(importers, name, run, summary)
    parser.add_argument("file", help="CSV, TSV, Excel, JSON or JSON Lines")
    parser.add_argument("--run", required=True, help=_RUN_HELP)
    parser.add_argument(
        "--skip-unknown-works", action="store_true", help="leave out rows about works that the run lacks"
    )
    return parser


def import_ratings(arguments: argparse.Namespace) -> int:
    from sanso import api

    done = api.import_ratings(
        arguments.file, run=arguments.run, skip_unknown_works=arguments.skip_unknown_works
    )
    say(done.summary)
    emit(arguments, done._asdict(), str(done.ratings))
    return 0


def import_scores(arguments: argparse.Namespace) -> int:
    from sanso import api

    done = api.import_scores(
        arguments.file,
        run=arguments.run,
        rubric=arguments.rubric,
        model=arguments.model,
        skip_unknown_works=arguments.skip_unknown_works,
    )
    say(f"Scores: {done.scores:,} · rows left out: {done.skipped:,}")
    emit(arguments, done._asdict(), done.run_id)
    return 0


def agreement(arguments: argparse.Namespace) -> int:
    from sanso import api

    found = api.agreement(arguments.evaluation)
    say(f"Works: {found['works']:,} · raters: {found['raters']:,} · ratings: {found['ratings']:,}")
    if found["unused"]:
        say(f"Ratings that fit no criterion or scale here: {', '.join(found['unused'])}")
    if not found["works"]:
        say("No judged work has a rating. Use the Rate page, or `sanso import ratings`.")
    emit(arguments, found, _agreement_sheet(found))
    return 0


def export(arguments: argparse.Namespace) -> int:
    from sanso import api

    write = api.export_scores if arguments.what == "scores" else api.export_ratings
    rows = write(arguments.run, arguments.output)
    emit(arguments, {"file": arguments.output, "rows": rows}, arguments.output)
    return 0


def expect(arguments: argparse.Namespace) -> int:
    from sanso import api

    bounds = {"at_least": arguments.at_least, "at_most": arguments.at_most}
    bound = next((name for name, score in bounds.items() if score is not None), None)
    kind: Any = bound or ("above_generated" if arguments.above_generated else "never")
    api.expect(
        arguments.run,
        arguments.work_id,
        kind,
        criterion=arguments.criterion,
        score=bounds.get(kind),
        misjudgement=arguments.never or "",
    )
    emit(arguments, {"work_id": arguments.work_id, "kind": kind}, "Saved.")
    return 0


def check(arguments: argparse.Namespace) -> int:
    from sanso import api
    from sanso.domain.judge import read_parameters

    found = api.check_references(
        arguments.run,
        rubric=arguments.rubric,
        model=arguments.model,
        inputs=arguments.inputs,
        parameters=read_parameters(arguments.param),
    )
    lines = []
    for outcome in found:
        lines.append("{status}\t{work_id}\t{expectation}\t{detail}".format(**outcome))
        lines += ["\t{criterion}: “{quote}”".format(**quote) for quote in outcome["quotes"]]
    met = sum(outcome["status"] == "pass" for outcome in found)
    say(f"Expectations met: {met} of {len(found)}")
    emit(arguments, {"passed": met == len(found), "expectations": found}, "\n".join(lines))
    return 0 if met == len(found) else 1


def _agreement_sheet(found: dict[str, Any]) -> str:
    lines = []
    for name, row in found["criteria"].items():
        lines.append(f"{name} (n = {row['n']:,})")
        for column in _COLUMNS:
            interval = (
                " [{:.2f}, {:.2f}]".format(*row["intervals"][column]) if column in row["intervals"] else ""
            )
            figure = (
                f"undefined. {row['undefined'][column]}" if row[column] is None else f"{row[column]:5.2f}"
            )
            lines.append(f"  {column:<14}{figure}{interval}")
        lines += [f"  {key:<14}{row[key]:5}" for key in ("false_passes", "false_fails") if key in row]
        if (held := found["held_out"].get(name)) and held["n"]:
            kappa = "undefined" if held["kappa"] is None else f"{held['kappa']:.2f}"
            lines.append(f"  held out (n = {held['n']:,}): exact {held['exact']:.2f}, kappa {kappa}")
        if row["reworded"]:
            lines.append(f"  ratings given under another wording: {row['reworded']:,}")
    return "\n".join(lines)

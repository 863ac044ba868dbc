"""`sanso report`."""

import argparse

from sanso.base.i18n import LANGUAGES
from sanso.cli.common import Commands, add_command, emit, names


def register(commands: Commands) -> None:
    parser = add_command(commands, "report", _report, "write a report for stakeholders, as one HTML file")
    parser.add_argument("evaluation", help="an evaluation's run id; with OTHER, the baseline")
    parser.add_argument("other", nargs="?", help="a later evaluation to compare with it")
    parser.add_argument("--output", "-o", required=True, metavar="FILE.html")
    parser.add_argument("--language", choices=list(LANGUAGES), help="default: the rubric's language")
    for option, default, what in (
        ("--texts", True, "the full texts of the works shown (default: in)"),
        ("--quotes", True, "the judge's quotes, and its rationales, which quote (default: in)"),
        ("--reference-texts", False, "with the texts, those of references too (default: out)"),
    ):
        parser.add_argument(option, action=argparse.BooleanOptionalAction, default=default, help=what)
    parser.add_argument("--pair-on", type=names, metavar="FIELDS", help="as for compare")


def _report(arguments: argparse.Namespace) -> int:
    from sanso.api.reporting import report

    options = ("output", "language", "texts", "quotes", "reference_texts", "pair_on")
    path = report(
        arguments.evaluation, arguments.other, **{name: getattr(arguments, name) for name in options}
    )
    emit(arguments, {"output": str(path), "bytes": path.stat().st_size}, str(path))
    return 0

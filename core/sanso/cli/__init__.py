"""The `sanso` command. Its modules import the rest of Sanso only when a command runs."""

import os
from collections.abc import Sequence

import click

import sanso
from sanso.base import settings
from sanso.base.errors import CallsDropped, SansoError
from sanso.cli import (
    authoring,
    calibrating,
    checking,
    comparing,
    dashboard,
    judging,
    models,
    publishing,
    reporting,
    selecting,
    works,
)
from sanso.cli.output import say


@click.group(
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    commands=[
        click.Group(
            "import",
            [works.import_works, calibrating.import_ratings, calibrating.import_scores],
            help="Bring a file into MLflow.",
        ),
        *selecting.COMMANDS,
        *judging.COMMANDS,
        *models.COMMANDS,
        *checking.COMMANDS,
        *authoring.COMMANDS,
        *calibrating.COMMANDS,
        *comparing.COMMANDS,
        publishing.publish,
        reporting.report,
    ],
)
@click.version_option(sanso.__version__, message="sanso %(version)s")
@click.option("--port", type=int, help="The dashboard's port. Default: 8501.")
@click.option("--read-only", is_flag=True, help="Allow no write and no model call, whatever the command.")
@click.pass_context
def cli(context: click.Context, port: int | None, read_only: bool) -> int:
    """Tune LLM-judge rubrics on MLflow runs. With no command, open the dashboard."""
    if read_only:
        os.environ["SANSO_READ_ONLY"] = "1"
    return 0 if context.invoked_subcommand else dashboard.start(port)


def main(argv: Sequence[str] | None = None) -> int:
    settings.prepare_process()
    try:
        return int(cli.main(argv, "sanso", standalone_mode=False, windows_expand_args=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except SansoError as error:
        say(f"sanso: {error}")
        return 1
    except click.Abort as abort:
        say(f"sanso: {_stopped(abort.__cause__)}")
        return 130


def _stopped(interrupt: BaseException | None) -> str:
    if isinstance(interrupt, CallsDropped):
        return "Stopped. The same command goes on from here, and pays again for the calls that were dropped."
    return "Stopped. The same command goes on from here, and pays for nothing twice."

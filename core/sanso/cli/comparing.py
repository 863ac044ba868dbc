"""`sanso freeze`, `sanso compare`, `sanso generate` and `sanso adopt`."""

import json
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import sanso
from sanso.base.errors import SansoError
from sanso.cli import options
from sanso.cli.output import CHECK_FAILED, emit, say, wants_json

if TYPE_CHECKING:
    from sanso.analysis.comparison import Comparison

_check = click.option(
    "--check",
    is_flag=True,
    help=f"For CI: exit with {CHECK_FAILED} on worse, a new requirement failure, errors or unlike judges.",
)


@options.command()
@click.argument("run")
@click.option("--name", required=True, help="Use it afterwards as --rubric NAME.")
@options.judge(required=False)
def freeze(**given: Any) -> None:
    """Name a judge, and fix it with a run's inputs.

    RUN is an evaluation; or any run, with --rubric and --model.
    """
    frozen = sanso.freeze(**given)
    judge = frozen.judge
    say(f"Frozen: {judge.model} ({judge.identity}) · {len(frozen.works):,} works · {frozen.standing}")
    data = {
        "name": frozen.name,
        "model": judge.model,
        "answerer": str(judge.identity),
        "works": len(frozen.works),
    }
    emit(data | {"baseline": frozen.baseline, "calibration": frozen.calibration}, frozen.name)


@options.command()
@click.argument("baseline", metavar="A")
@click.argument("others", metavar="B...", nargs=-1, required=True)
@options.pair_on
@options.judge("--judge", required=False)
@click.option("--retry", is_flag=True, help="First ask again for the verdicts that are errors.")
@options.repeats
@options.limits
@_check
def compare(baseline: str, others: tuple[str, ...], check: bool, **given: Any) -> int:
    """Say whether a version is better than a baseline.

    A and each B are evaluations. With --rubric they can be any runs, and are first judged alike.
    """
    found = sanso.compare_versions([baseline, *others], **given)
    if any(each.kind == "refused" for each in found):
        say("To judge them alike, add --rubric with a frozen judge, or with a rubric and --model.")
    judged_now = given["rubric"] or given["retry"]
    return _report(found, {}, check) or int(bool(judged_now) and any(each.coverage.errors for each in found))


@options.command()
@click.argument("run")
@click.option("--prompt", help="NAME@VERSION, or a file to save as the next version.")
@click.option("--judge", metavar="NAME", help="The frozen judge to judge both versions with.")
@click.option("--add", metavar="FILE", help="A table of more inputs, for both versions.")
@click.option("--dataset", metavar="NAME", help="An MLflow dataset of more inputs.")
@click.option(
    "--draft-inputs", default=0, metavar="N", help="Have the model draft N more inputs like the run's."
)
@click.option("--max-characters", type=int, metavar="N", help="Another length limit for the new version.")
@click.option("--both", is_flag=True, help="Generate the old version afresh too.")
@click.option("--old-prompt", metavar="NAME@VERSION", help="If the run is not linked to its prompt.")
@click.option("--message", default="", help="What changed in the prompt.")
@options.model("The model that writes", default="the run's")
@options.repeats
@options.limits
@_check
def generate(prompt: str | None, add: str | None, check: bool, **given: Any) -> int:
    """Generate on a run's inputs with another prompt.

    RUN is the baseline: a run, or an evaluation whose judge is used again.
    """
    if check and not (given["judge"] or _has_judge(given["run"])):
        raise SansoError("--check needs --judge, or an evaluation by Sanso as RUN.")
    if prompt is None and given["max_characters"] is None:
        raise click.UsageError("Give --prompt, --max-characters, or both.")
    done = sanso.generate(**(_prompt(prompt) if prompt else {}), add=add or (), **given)
    say(f"Generated with {done.prompt}: run {done.runs[1]}, against run {done.runs[0]}")
    for message in *done.shortfalls, *done.adjustments:
        say(message)
    for label, cause in done.failures:
        say(f"No text for {label}: {cause}")
    for inputs in done.drafted:
        say(f"Model-written input: {json.dumps(inputs, ensure_ascii=False)}")
    if len(done.drafted) < given["draft_inputs"]:
        say(f"The model drafted only {len(done.drafted)} of {given['draft_inputs']} inputs.")
    data = {"run_id": done.runs[1], **asdict(done)}
    if not done.evaluations:
        emit(data, done.runs[1])
        return int(bool(done.failures))
    found = sanso.compare_versions(done.evaluations)
    return _report(found, data, check) or int(bool(done.failures or found[0].coverage.errors))


@options.command()
@click.argument("run")
@options.settings(
    "--layer", "layers", metavar="NAME=LAYER", help="requirement, quality, diagnostic or ignored."
)
@options.settings(
    "--values", metavar="NAME=VALUES", help="Such as 1-10, or poor,fair,good from worst to best."
)
def adopt(**given: Any) -> None:
    """Print a rubric made from a notebook's judges.

    RUN is a run that mlflow.genai.evaluate judged.
    """
    from sanso.domain.rubric import to_yaml

    with warnings.catch_warnings(record=True, action="always", category=UserWarning) as left_out:
        rubric = sanso.notebook_rubric(**given)
    for warning in left_out:
        say(str(warning.message))
    emit(rubric.to_data(), to_yaml(rubric).rstrip("\n"))


def _has_judge(run: str) -> bool:
    from sanso.workflows.browsing import connect, get_run
    from sanso.workflows.freezing import judge_to_repeat

    store = connect()
    return judge_to_repeat(store, get_run(store, run)) is not None


def _prompt(argument: str) -> dict[str, Any]:
    from sanso.workflows.generation.prompts import read_template

    path = Path(argument).expanduser()
    return (
        {"prompt": argument} if "@" in argument and not path.is_file() else {"template": read_template(path)}
    )


def _report(found: Sequence["Comparison"], extra: dict[str, Any], check: bool) -> int:
    from sanso.views.comparison.terminal import comparison_sheets
    from sanso.workflows.browsing import connect, load_frozen
    from sanso.workflows.comparison import is_regression, to_data
    from sanso.workflows.matching import can_retry

    store = connect()
    for name in dict.fromkeys(each.frozen_as for each in found if each.comparable and each.frozen_as):
        with suppress(SansoError):  # it was deleted since
            say(f"Frozen judge {name}: {load_frozen(store, name).standing}")
    if any(can_retry(side) for each in found for side in each.sides):
        ids = " ".join([found[0].before.run.id, *(each.after.run.id for each in found)])
        say(f"To ask again for only the verdicts that failed: sanso compare {ids} --retry")
    data = [to_data(each) for each in found]
    sheet = "" if wants_json() else comparison_sheets(found)
    emit(extra | (data[0] if len(data) == 1 else {"comparisons": data}), sheet)
    return CHECK_FAILED if check and any(map(is_regression, found)) else 0


COMMANDS = [freeze, compare, generate, adopt]

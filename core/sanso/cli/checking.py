"""`sanso health` and `sanso probe`."""

import json
from typing import TYPE_CHECKING, Any

import click

from sanso.cli import options
from sanso.cli.output import emit, say

if TYPE_CHECKING:
    from sanso.workflows.health import Batch

_OWN_MODEL = "the evaluation's, or else SANSO_MODEL"
_yes = click.option("--yes", is_flag=True, help="Make the calls. Without it, only show the cost.")


@options.command()
@click.argument("evaluation")
@click.option("--model-checks", is_flag=True, help="Also have a model look for retellings and complaints.")
@options.model("The model for --model-checks", default=_OWN_MODEL)
@click.option("--works", default=50, show_default=True, metavar="N", help="How many works the model reads.")
@options.limits
@_yes
def health(
    evaluation: str,
    model_checks: bool,
    model: str | None,
    parameters: dict[str, Any],
    works: int,
    concurrency: int | None,
    max_cost: float | None,
    yes: bool,
) -> int:
    """Find the ways an evaluation's judge fails. It calls a model only with --model-checks --yes."""
    from sanso.views.health.text import health_lines
    from sanso.workflows.browsing import connect, open_evaluation
    from sanso.workflows.health import health_of, plan_model_checks

    store = connect()
    stored = open_evaluation(store, evaluation)
    found, data, errors = health_of(stored), dict[str, Any](), 0
    say(stored.provenance)
    if model_checks:
        checking = plan_model_checks(store, stored, model, parameters, works)
        data["cost"] = _cost(checking.batch, len(checking.checks.works))
        if data["cost"]["calls"] and not yes:
            say("No call was made. Add --yes to run the model checks.")
        else:
            errors = data["errors"] = _run(checking.batch, max_cost, concurrency)
            found = found.with_checks(checking.health())
    fields = ("kind", "criteria", "message", "n", "tentative")
    data |= {
        "findings": [
            {name: getattr(finding, name) for name in fields}
            | {"excerpts": [excerpt._asdict() for excerpt in finding.excerpts]}
            for finding in found.findings
        ],
        "unchecked": [check._asdict() for check in found.unchecked],
        "passed": found.passed,
    }
    emit(data, "\n".join(health_lines(found)))
    return 1 if errors else 0


@options.command()
@click.argument("evaluation")
@options.model(default=_OWN_MODEL)
@click.option("--works", default=3, show_default=True, metavar="N", help="How many works.")
@options.limits
@_yes
def probe(
    evaluation: str,
    model: str | None,
    parameters: dict[str, Any],
    works: int,
    concurrency: int | None,
    max_cost: float | None,
    yes: bool,
) -> int:
    """Test an evaluation's judge on altered copies of works."""
    from sanso.views.health.text import probe_lines
    from sanso.workflows.browsing import connect, open_evaluation
    from sanso.workflows.health import plan_probes

    store = connect()
    probing = plan_probes(store, open_evaluation(store, evaluation), model, parameters, works)
    cost = _cost(probing.batch, len(probing.originals))
    if cost["calls"] and not yes:
        emit({"cost": cost}, "No call was made. Add --yes to run the probes.")
        return 0
    errors = _run(probing.batch, max_cost, concurrency)
    effects, conclusions = probing.measured()
    data = {
        "cost": cost,
        "effects": json.loads(effects.to_json(orient="records")),  # which writes NaN as null
        "sound": {name: conclusion.sound for name, conclusion in conclusions.items()},
        "errors": errors,
    }
    emit(data, "\n".join(probe_lines(effects, conclusions)))
    return 1 if errors else 0


def _cost(batch: "Batch", works: int) -> dict[str, int]:
    """Says it too."""
    from sanso.workflows.spending import cost_text

    cost = batch.estimate()
    say(
        f"Model: {batch.provider.model} · works: {works:,} · calls: {cost.calls:,}"
        f" · tokens: about {cost.input_tokens:,} in, {cost.output_tokens:,} out"
        f" · {cost_text(cost.cost(batch.price), rough=True)}"
    )
    return cost._asdict()


def _run(batch: "Batch", max_cost: float | None, concurrency: int | None) -> int:
    """How many of the calls failed."""
    from sanso.views.health.text import failures
    from sanso.workflows.progress_bar import with_progress_bar

    if not batch.estimate().calls:
        return 0
    calls = with_progress_bar(batch.run, max_cost, concurrency)
    if calls.errors:
        say(failures(calls.outcomes, calls.total))
    return calls.errors


COMMANDS = [health, probe]

"""`sanso health` and `sanso probe`."""

import json
from typing import Any

import click

from sanso.cli import options
from sanso.cli.output import emit, say


@options.command()
@click.argument("evaluation")
def health(evaluation: str) -> None:
    """Find the ways an evaluation's judge fails. It calls no model."""
    from sanso.workflows.browsing import connect, open_evaluation
    from sanso.workflows.health import health_of

    stored = open_evaluation(connect(), evaluation)
    found = health_of(stored)
    say(stored.provenance)
    fields = ("kind", "criteria", "message", "n", "tentative")
    data = {
        "findings": [{name: getattr(finding, name) for name in fields} for finding in found.findings],
        "unchecked": [check._asdict() for check in found.unchecked],
        "passed": found.passed,
    }
    lines = [
        f"{finding.kind} (n = {finding.n:,}{', tentative' * finding.tentative}): {finding.message}"
        for finding in found.findings
    ] or ["No findings."]
    lines += [f"Not checked, {check.kind}: {check.message}" for check in found.unchecked]
    lines += [f"Nothing found: {', '.join(found.passed)}"] if found.passed else []
    emit(data, "\n".join(lines))


@options.command()
@click.argument("evaluation")
@options.model(default="the evaluation's, or else SANSO_MODEL")
@click.option("--works", default=3, show_default=True, metavar="N", help="How many works.")
@options.limits
@click.option("--yes", is_flag=True, help="Make the calls. Without it, only show the cost.")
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
    from sanso.analysis.probing import conclusion
    from sanso.judging.probes import probes
    from sanso.workflows.browsing import connect, open_evaluation
    from sanso.workflows.health import plan_probes
    from sanso.workflows.progress_bar import with_progress_bar
    from sanso.workflows.spending import cost_text, price_of

    store = connect()
    probing = plan_probes(store, open_evaluation(store, evaluation), model, parameters, works)
    cost = probing.estimate
    say(
        f"Model: {probing.provider.model} · works: {len(probing.originals)} · calls: {cost.calls:,}"
        f" · tokens: about {cost.input_tokens:,} in, {cost.output_tokens:,} out"
        f" · {cost_text(cost.cost(price_of(probing.provider)), rough=True)}"
    )
    if cost.calls and not yes:
        emit({"cost": cost._asdict()}, "No call was made. Add --yes to run the probes.")
        return 0
    if cost.calls:
        with_progress_bar(probing.run, max_cost, concurrency)
    table, errors = probing.effects(), probing.results.errors
    lines = []
    for each in probes():
        lines.append(f"{each.title}: {conclusion(each, table).message}")
        lines += [
            f"  {row['criterion']}: {row['change']:+.2f} (noise ±{row['noise']:.2f}, n = {row['n']})"
            for row in table[(table["probe"] == each.name) & (table["moved"].abs() > 0)].to_dict("records")
        ]
    if len(errors):
        say(f"Errors: {len(errors):,}. The first: {errors['rationale'].iloc[0]}")
    effects = json.loads(table.to_json(orient="records"))  # which writes NaN as null
    emit({"cost": cost._asdict(), "effects": effects, "errors": len(errors)}, "\n".join(lines))
    return 1 if len(errors) else 0


COMMANDS = [health, probe]

"""`sanso health` and `sanso probe`."""

import argparse
import json

from sanso.cli.common import Commands, add_command, emit, say


def register(commands: Commands) -> None:
    parser = add_command(commands, "health", health, "find the ways an evaluation's judge fails")
    parser.add_argument("evaluation", help="the run id of an evaluation")

    parser = add_command(commands, "probe", probe, "test an evaluation's judge on altered copies of works")
    parser.add_argument("evaluation", help="the run id of an evaluation")
    parser.add_argument("--model", help="the judge model (default: the evaluation's, or else SANSO_MODEL)")
    parser.add_argument(
        "--param", action="append", default=[], metavar="NAME=VALUE", help="a model parameter"
    )
    parser.add_argument("--works", type=int, default=3, metavar="N", help="how many works (default: 3)")
    parser.add_argument("--max-cost", type=float, metavar="USD", help="pause after spending this")
    parser.add_argument("--yes", action="store_true", help="make the calls; without it, only show the cost")


def health(arguments: argparse.Namespace) -> int:
    from sanso.workflows.browsing import connect, get_run, read_evaluation
    from sanso.workflows.health import health_of

    store = connect()
    evaluation = read_evaluation(store, get_run(store, arguments.evaluation))
    found = health_of(evaluation)
    say(evaluation.provenance)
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
    emit(arguments, data, "\n".join(lines))
    return 0


def probe(arguments: argparse.Namespace) -> int:
    from sanso.analysis.probing import conclusion
    from sanso.domain.judge import read_parameters
    from sanso.judging.probes import probes
    from sanso.workflows.browsing import connect, get_run, read_evaluation
    from sanso.workflows.health import plan_probes
    from sanso.workflows.progress_bar import with_progress_bar
    from sanso.workflows.spending import cost_text, price_of

    store = connect()
    evaluation = read_evaluation(store, get_run(store, arguments.evaluation))
    probing = plan_probes(
        store, evaluation, arguments.model, read_parameters(arguments.param), arguments.works
    )
    cost = probing.estimate
    say(
        f"Model: {probing.provider.model} · works: {len(probing.originals)} · calls: {cost.calls:,}"
        f" · tokens: about {cost.input_tokens:,} in, {cost.output_tokens:,} out"
        f" · {cost_text(cost.cost(price_of(probing.provider)), rough=True)}"
    )
    if cost.calls and not arguments.yes:
        emit(arguments, {"cost": cost._asdict()}, "No call was made. Add --yes to run the probes.")
        return 0
    if cost.calls:
        with_progress_bar(probing.run, arguments.max_cost)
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
    emit(arguments, {"cost": cost._asdict(), "effects": effects, "errors": len(errors)}, "\n".join(lines))
    return 1 if len(errors) else 0

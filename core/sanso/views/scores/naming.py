"""What to call an evaluation in a list of them."""

from collections.abc import Iterable

from sanso.base.i18n import _, ngettext
from sanso.domain.runs import Run


def evaluation_name(run: Run, listed: Iterable[Run]) -> str:
    """Its run's name and its model, and whatever else tells it from the `listed` runs that share those."""
    name, facts = _with_model(run), _facts(run)
    twins = [_facts(other) for other in listed if other.name == run.name and _with_model(other) == name]
    telling = [fact for place, fact in enumerate(facts) if any(twin[place] != fact for twin in twins)]
    return " · ".join(filter(None, [name, *telling]))


def _with_model(run: Run) -> str:
    model = run.notes["judge"]["model"] if "judge" in run.notes else ""
    return run.name if model in run.name else f"{run.name} · {model}"


def _facts(run: Run) -> list[str]:
    if (judge := run.notes.get("judge")) is None:
        return [""] * 6
    errors, repeats = run.notes.get("errors", 0), judge["repeats"]
    return [
        judge["identity"].get("name", "") if judge["model"].startswith("gateway:") else "",
        " ".join(f"{name}={value}" for name, value in judge["parameters"].items()),
        _("sees {inputs}", inputs=", ".join(judge["inputs"])) if judge["inputs"] else "",
        _("{n} repeats", n=repeats) if repeats > 1 else "",
        ngettext("{n} work", "{n} works", run.size),
        ngettext("{n} error", "{n} errors", errors) if errors else "",
    ]

"""Comparing evaluations, and the result as plain data."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from sanso.analysis.comparison import Comparison
from sanso.analysis.intervals import Interval
from sanso.base.errors import SansoError
from sanso.domain.evaluation import Evaluation
from sanso.domain.pairing import pairing_fields
from sanso.domain.prompts import Version
from sanso.domain.runs import Run
from sanso.domain.works import counted
from sanso.store import Store, registry
from sanso.store.connection import NotFound
from sanso.store.evaluations import judge_of
from sanso.views.comparison import text as comparison_text
from sanso.views.comparison.notes import notes


def compare(
    before: Evaluation, after: Evaluation, pair_on: Sequence[str] | None = None, rivals: int = 1
) -> Comparison:
    for side in before, after:
        side.require_placed()
    versions = [counted(before.works), counted(after.works)]
    fields = pairing_fields(versions, [*before.rubric.context, *after.rubric.context], pair_on)
    return Comparison(before, after, fields, rivals)


def compare_all(evaluations: Sequence[Evaluation], pair_on: Sequence[str] | None = None) -> list[Comparison]:
    """Each of the others against the first."""
    baseline, *others = evaluations
    return [compare(baseline, other, pair_on, len(others)) for other in others]


def same_judge(first: Run, second: Run) -> bool:
    """As far as the runs' notes tell. They tell nothing of notebooks' judges, so those are taken as alike."""
    with suppress(SansoError):  # a newer Sanso's rubric
        if "judge" in first.notes and "judge" in second.notes:
            return judge_of(first).is_same_as(judge_of(second))
        return "judge" not in first.notes and "judge" not in second.notes
    return False


def usual_versions(
    run: Run, sources: Sequence[Run], evaluations_of: Callable[[Run], list[Run]], preferred: str | None
) -> list[str]:
    """The run's evaluation, and the newest other version that the same judge has seen, the older first."""
    own = sorted(evaluations_of(run), key=lambda evaluation: evaluation.id != preferred)
    others = [other for other in sources if other.id != run.id and other.kind != "references"]
    for mine in own:
        for other in others:
            for theirs in evaluations_of(other):
                if same_judge(mine, theirs):
                    return [mine.id, theirs.id] if run.started < other.started else [theirs.id, mine.id]
    return [own[0].id if own else run.id]


def prompt_versions(store: Store, comparison: Comparison) -> tuple[list[Version], list[Version]]:
    """Each side's generation prompts, as far as the registry still has them."""
    found: tuple[list[Version], list[Version]] = [], []
    for versions, side in zip(found, comparison.sides, strict=True):
        for reference in side.run.prompts:
            with suppress(NotFound):
                versions.append(registry.get_version(store, reference))
    return found


def is_regression(comparison: Comparison) -> bool:
    """What should stop a release. So does a comparison that could have hidden a regression."""
    before, after = comparison.sides
    unsure = not comparison.comparable or comparison.coverage.undecided > 0
    # It may crash on its hard inputs, or refuse them.
    unsure |= after.unusable > before.unusable or after.no_text > before.no_text
    worse = any(comparison.outcome(change) == "worse" for change in comparison.overall.values())
    return unsure or worse or bool(comparison.requirements.new_failures)


def to_data(comparison: Comparison) -> dict[str, Any]:
    pairing, quality, requirements = comparison.pairing, comparison.quality, comparison.requirements

    def figures(change: Interval) -> dict[str, Any]:
        counts = {"pairs": len(pairing.pairs), "works": change.sizes} if change.sizes else {"pairs": change.n}
        return counts | {name: getattr(change, name) for name in ("before", "after", "delta", "low", "high")}

    def graded(change: Interval) -> dict[str, Any]:
        return figures(change) | {"verdict": comparison.outcome(change)}

    diagnostic: dict[str, Any] = {}
    for (name, label), change in comparison.diagnostics.items():
        if label is None:
            diagnostic[name] = figures(change)
        else:
            diagnostic.setdefault(name, {"shares": {}})["shares"][label] = figures(change)
    return {
        "before": comparison.before.run.id,
        "after": comparison.after.run.id,
        "kind": comparison.kind,
        "comparable": comparison.comparable,
        "differences": [difference._asdict() for difference in comparison.differences],
        "sentence": comparison_text.sentence(comparison),
        "notes": notes(comparison),
        "method": "paired" if comparison.is_paired else "welch",
        "paired_on": list(comparison.fields),
        "unpaired": {
            "before": [work.id for work in pairing.only_before],
            "after": [work.id for work in pairing.only_after],
        },
        "coverage": comparison.coverage._asdict(),
        "undecided": requirements.undecided,
        "requirement": {
            "new_failures": requirements.new_failures,
            "flips": [
                {
                    "work_ids": [w.id for w in flip.pair.after],
                    "criterion": flip.criterion,
                    "broke": flip.broke,
                }
                for flip in requirements.flips
            ],
        },
        "quality": figures(quality)
        | {
            "verdict": comparison.verdict,
            "scale": comparison.scale.to_data(),
            "works_needed": comparison.works_needed,
            "criteria": {name: graded(change) for name, change in comparison.criteria.items()},
            "scales": [
                {"scale": scale.to_data(), "criteria": names} | graded(comparison.overall[scale])
                for scale, names in comparison.quality_scales.items()
            ],
        },
        "diagnostic": diagnostic,
        "characters": figures(comparison.length),
    }

"""What a rater is shown, and has still to rate."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge, context_of
from sanso.domain.links import place
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, loose
from sanso.judging.plan import skip_reason
from sanso.workflows.annotations import Annotations
from sanso.workflows.works import Source


class Lack(NamedTuple):
    name: str
    label: str
    works: int
    is_new: bool
    """Only the draft has it."""


def unrated(
    annotations: Annotations, rater: str, rubric: Rubric, works: Sequence[Work], names: Collection[str]
) -> dict[str, set[str]]:
    """For each of these criteria that lacks any, the works that lack this person's rating."""
    own = place([rating for rating in annotations.ratings if loose(rating.rater) == loose(rater)], rubric)
    lacking = {
        name: {
            work.key
            for work in works
            if work.key not in own.ratings.get(name, ()) and not skip_reason(rubric, work, name)
        }
        for name in names
        if name in rubric.criteria
    }
    return {name: keys for name, keys in lacking.items() if keys}


def done_by(
    annotations: Annotations, rater: str, rubric: Rubric, works: Sequence[Work], catching_up: Collection[str]
) -> set[str]:
    """The works that this person has rated at all, or on every criterion that they are catching up on."""
    keys = {work.key for work in works}
    if catching_up:
        return keys.difference(*unrated(annotations, rater, rubric, works, catching_up).values())
    return keys & annotations.rated_by(rater)


def next_unrated(queue: Sequence[Work], done: Collection[str], position: int, *, go_round: bool) -> int:
    """The first position after this one with a work to rate. One past the last work if there is none."""
    ahead = [*range(position + 1, len(queue)), *(range(position + 1) if go_round else ())]
    return next((index for index in ahead if queue[index].key not in done), len(queue))


def still_lacking(
    annotations: Annotations, rater: str, rubric: Rubric, drafted: Rubric, works: Sequence[Work]
) -> list[Lack]:
    """The criteria that this person left out of some works, and those that only the draft has."""
    added = [name for name in drafted.criteria if rubric.heir_of(drafted.lineage(name)) is None]
    found = {
        name: Lack(name, its.label(name), len(keys), is_new=its is not rubric)
        for its, names in ((rubric, list(rubric.criteria)), (drafted, added))
        for name, keys in unrated(annotations, rater, its, works, names).items()
    }
    return list(found.values())


def shown_to_raters(
    source: Source, evaluation: Evaluation | None, rubric: Rubric, work: Work
) -> dict[str, str]:
    """Only what a judge of `rubric` sees: a title, an id or another input could tell the prompt version."""
    judge = Judge(rubric, "", source.inputs)
    if evaluation and evaluation.origin in ("judged", "recorded"):
        judge = replace(evaluation.judge, rubric=rubric)
    context = {rubric.context[name].label or name: value for name, value in context_of(work, rubric).items()}
    return judge.visible_inputs(work) | context

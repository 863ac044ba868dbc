"""Which judges are offered for a set of versions, and which of them is chosen unasked."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from sanso.base.i18n import _
from sanso.domain.frozen import FrozenJudge
from sanso.domain.runs import Run

Choice = tuple[Literal["frozen", "same", "rubric", "draft"], str]
"""A kind of judge, with the frozen judge's name or the evaluation's id."""


class Offered(NamedTuple):
    labels: dict[Choice, str]
    """The most fitting first."""
    has_default: bool
    """A judge that was frozen for other works is never paid for unasked."""


def offered_judges(
    runs: Sequence[Run], frozen_names: Sequence[str], latest: FrozenJudge | None, model: str | None
) -> Offered:
    """`latest` was last frozen with these works, and `model` is the user's judge model."""
    judged = [run for run in runs if run.kind == "evaluation"]
    live = [run for run in judged if run.notes["judge"]["origin"] == "judged"]
    labels: dict[Choice, str] = {}
    if latest and all(run.started < latest.saved for run in live):
        labels["frozen", latest.name] = _("Frozen: {name}", name=latest.name)
    for run in live:
        if (name := run.notes.get("frozen", "")) in frozen_names:
            labels["frozen", name] = _("Frozen: {name}", name=name)
        else:
            labels["same", run.id] = _("The judge of {name}", name=run.name)
    if model:
        for run in judged:
            labels["rubric", run.id] = _("The rubric of {name}, with {model}", name=run.name, model=model)
        labels["draft", ""] = _("The draft on the Tune page, with {model}", model=model)
    has_default = bool(labels)
    for name in frozen_names:
        labels["frozen", name] = _("Frozen: {name}", name=name)
    return Offered(labels, has_default)

"""Which works a preview is judged on."""

from typing import NamedTuple

from sanso.domain.ratings import rating_order
from sanso.domain.works import Work
from sanso.store import drafts
from sanso.workflows.annotations import Annotations
from sanso.workflows.works import Source


class PreviewChoice(NamedTuple):
    size: int = 10
    picked: tuple[str, ...] = ()
    """The keys of works to take, whatever `size` is."""
    references: bool = True
    repeats: int = 1


def recall_choice(run_id: str) -> PreviewChoice:
    saved, usual = drafts.recall(f"preview {run_id}", {}), PreviewChoice()
    return PreviewChoice(
        size=saved.get("count", usual.size),
        picked=tuple(saved.get("picked", ())),
        references=saved.get("references", usual.references),
        repeats=saved.get("repeats", usual.repeats),
    )


def remember_choice(run_id: str, choice: PreviewChoice) -> None:
    saved = choice._asdict()
    saved["count"] = saved.pop("size")
    drafts.remember(f"preview {run_id}", saved)


def open_to_tuning(source: Source, annotations: Annotations) -> list[Work]:
    """The run's own works, less those that are held out."""
    held_out, own = annotations.held_out, source.contents.works
    return [work for work in own if work.key not in held_out] or own


def preview_works(source: Source, annotations: Annotations, choice: PreviewChoice) -> list[Work]:
    own, picked, rated = open_to_tuning(source, annotations), set(choice.picked), annotations.rated_by()
    # Rated works come first, since only they can show what an edit did to agreement.
    order = rating_order(work for work in own if work.key in rated)
    order += [work for work in _spread(own) if work.key not in rated]
    keys = {work.key for work in own if work.key in picked} or {work.key for work in order[: choice.size]}
    if choice.references:
        keys |= {work.key for contents in source.attached for work in contents.works}
    return [work for work in source.works if work.key in keys]


def _spread(works: list[Work]) -> list[Work]:
    """From all over the run, in a fixed order, so a larger count keeps the works already paid for."""
    bits = max(len(works) - 1, 1).bit_length()
    order = sorted(range(len(works)), key=lambda index: f"{index:0{bits}b}"[::-1])
    return [works[index] for index in order]

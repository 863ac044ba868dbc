"""Which works a preview is judged on."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from sanso.domain.ratings import rating_order
from sanso.domain.results import Results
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


def recall_choice(run_id: str, user: str) -> PreviewChoice:
    saved, usual = drafts.recall(f"preview {run_id}", {}, user=user), PreviewChoice()
    return PreviewChoice(
        size=saved.get("count", usual.size),
        picked=tuple(saved.get("picked", ())),
        references=saved.get("references", usual.references),
        repeats=saved.get("repeats", usual.repeats),
    )


def remember_choice(run_id: str, user: str, choice: PreviewChoice) -> None:
    saved = choice._asdict()
    saved["count"] = saved.pop("size")
    drafts.remember(f"preview {run_id}", saved, user=user)


def open_to_tuning(source: Source, annotations: Annotations) -> list[Work]:
    """The run's own works, less those that are held out."""
    held_out, own = annotations.held_out, source.contents.works
    return [work for work in own if work.key not in held_out] or own


def without_held_out(results: Results, source: Source, annotations: Annotations) -> Results:
    """Stored results, as far as they may stand beside the editor."""
    shown = {work.key for work in open_to_tuning(source, annotations)}
    held_out = frozenset(work.key for work in source.contents.works) - shown
    return _without(results, held_out) if held_out else results


@lru_cache(maxsize=4)  # results keep their figures, which are slow to work out on every click
def _without(results: Results, keys: frozenset[str]) -> Results:
    works = [work for work in results.works if work.key not in keys]
    return replace(results, works=works, verdicts=results.verdicts[~results.verdicts["work"].isin(keys)])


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

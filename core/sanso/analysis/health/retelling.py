"""Rubric text that names or copies a work. The judge has then been told that work's score."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from sanso.analysis.health.finding import CheckResult, Excerpt, Finding, Unchecked, some_of
from sanso.base.i18n import _
from sanso.base.text import sentences
from sanso.domain.results import Results, remembered
from sanso.domain.rubric import LAYERS, Rubric
from sanso.domain.rubric.edits import Place, text_place
from sanso.domain.works import Work, is_japanese

# Characters, in English and in Japanese.
_SHORTEST_COPY, _SHORTEST_TITLE = (30, 12), (10, 4)
_QUOTED = re.compile(r"[\"“「『]([^\"”」』\n]+)[\"”」』]")


class _Passage(NamedTuple):
    place: Place
    text: str
    copies: list[str]
    """The parts that are long enough to be no accident if a work has them too."""


def wording(rubric: Rubric) -> dict[Place, str]:
    """Every text that the rubric gives a judge. A notebook's criterion may have only its name."""
    texts: dict[Place, str] = {("task",): rubric.task}
    for layer in LAYERS:
        section = rubric.section(layer)
        texts |= {(layer, "scale"): section.scale, (layer, "anchors"): section.anchors}
        texts |= {text_place(rubric, name): c.text for name, c in section.criteria.items() if c.text != name}
    return {place: text for place, text in texts.items() if text}


def finding(
    rubric: Rubric, message: str, n: int, places: Sequence[Place], shown: Sequence[Excerpt]
) -> Finding:
    names = dict.fromkeys(name for place in places for name in _criteria_reading(rubric, place))
    return Finding("retold", tuple(names), message, n, tuple(dict.fromkeys(places)), excerpts=tuple(shown))


def copied(results: Results, named: Mapping[str, Work]) -> Iterator[CheckResult]:
    """It never passes: a retelling in other words is beyond it."""
    if found := _copies(results):
        message = _(
            "The rubric names or quotes {works}. A work that the rubric describes proves nothing"
            " about the judge.",
            works=some_of([named[key].label for key in found]),
        )
        places = [passage.place for passage, _marks in found.values()]
        shown = [Excerpt(key, "", passage.text, marks) for key, (passage, marks) in found.items()]
        yield finding(results.rubric, message, len(results.works), places, shown)
    yield Unchecked(
        "retold",
        _("Only titles and exact copies were looked for. It takes a model check to find a retelling."),
    )


@remembered
def _copies(results: Results) -> dict[str, tuple[_Passage, tuple[str, ...]]]:
    passages = list(_passages(results.rubric))
    return {work.key: match for work in results.works if (match := _copy(work, passages))}


def _copy(work: Work, passages: list[_Passage]) -> tuple[_Passage, tuple[str, ...]] | None:
    """The first passage that names or copies the work, and the words that show it."""
    text = " ".join(work.text.casefold().split())
    title = work.title if _is_long(work.title, _SHORTEST_TITLE) else ""
    for passage in passages:
        if title and title in passage.text and re.search(re.escape(title) + r"(?![A-Za-z\d])", passage.text):
            return passage, (title,)
        if parts := [part for part in passage.copies if part.casefold() in text]:
            return passage, tuple(parts)
    return None


def _passages(rubric: Rubric) -> Iterator[_Passage]:
    for place, text in wording(rubric).items():
        for line in filter(None, map(str.strip, text.splitlines())):
            pieces = [*sentences(line), *sentences(re.split("[:：]", line, maxsplit=1)[-1])]
            bare = dict.fromkeys(part.strip(" .。") for part in [*pieces, *_QUOTED.findall(line)])
            yield _Passage(place, line, [part for part in bare if _is_long(part, _SHORTEST_COPY)])


def _is_long(text: str, shortest: tuple[int, int]) -> bool:
    return len(text) >= shortest[is_japanese(text)]


def _criteria_reading(rubric: Rubric, place: Place) -> list[str]:
    if "criteria" in place[:2]:
        return [place[2]]
    return [name for name in rubric.criteria if place[0] in ("task", rubric.layers[name])]

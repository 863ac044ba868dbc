"""Rubric text that retells a work. The judge has then been told that work's score."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from sanso.analysis.health.finding import CheckResult, Excerpt, Finding, listed
from sanso.analysis.health.terms import terms
from sanso.base.i18n import _
from sanso.base.text import sentences
from sanso.domain.results import Results, remembered
from sanso.domain.rubric import LAYERS, Rubric
from sanso.domain.rubric.edits import Place, text_place
from sanso.domain.works import Work, is_japanese

FEWEST_SHARED_WORDS = 7
SHARED_SHARE = 0.5
ABOVE_CHANCE = 0.35
# Characters, in English and in Japanese.
_SHORTEST_COPY, _SHORTEST_TITLE = (30, 12), (10, 4)
_QUOTED = re.compile(r"[\"“「『]([^\"”」』\n]+)[\"”」』]")


class _Passage(NamedTuple):
    place: Place
    text: str
    terms: dict[str, str]
    copies: list[str]
    """The parts that are long enough to be no accident if a work has them too."""


def retold(results: Results, named: Mapping[str, Work]) -> Iterator[CheckResult]:
    found = _retellings(results)
    if not found:
        return
    labels = [named[key].label for key in found]
    message = _(
        "The rubric seems to retell or quote {works}. A work that the rubric describes proves nothing"
        " about the judge.",
        works=listed(labels[:3] + ["…"] * (len(labels) > 3)),
    )
    places = tuple(dict.fromkeys(passage.place for passage, _marks in found.values()))
    names = tuple(
        dict.fromkeys(name for place in places for name in _criteria_reading(results.rubric, place))
    )
    excerpts = tuple(Excerpt(key, "", passage.text, marks) for key, (passage, marks) in found.items())
    yield Finding("retold", names, message, len(results.works), places, excerpts=excerpts)


@remembered
def _retellings(results: Results) -> dict[str, tuple[_Passage, tuple[str, ...]]]:
    passages = list(_passages(results.rubric))
    vocabulary = {stem for passage in passages for stem in passage.terms}
    return {work.key: match for work in results.works if (match := _retelling(work, passages, vocabulary))}


def _retelling(
    work: Work, passages: list[_Passage], vocabulary: set[str]
) -> tuple[_Passage, tuple[str, ...]] | None:
    """The first passage that names, copies or retells the work, and the words that show it."""
    text, known = " ".join(work.text.casefold().split()), vocabulary & terms(work.text).keys()
    title = work.title if _is_long(work.title, _SHORTEST_TITLE) else ""
    for passage in passages:
        if title and title in passage.text and re.search(re.escape(title) + r"(?![A-Za-z\d])", passage.text):
            return passage, (title,)
        if copied := [part for part in passage.copies if part.casefold() in text]:
            return passage, tuple(copied)
        if len(known.intersection(passage.terms)) >= FEWEST_SHARED_WORDS:
            shared = [word for stem, word in passage.terms.items() if stem in known]
            # A long work has many of any passage's words. The rest of the rubric shows how many.
            chance = (len(known) - len(shared)) / max(len(vocabulary) - len(passage.terms), 1)
            if len(shared) / len(passage.terms) >= max(SHARED_SHARE, chance + ABOVE_CHANCE):
                return passage, tuple(shared)
    return None


def _passages(rubric: Rubric) -> Iterator[_Passage]:
    """Each line of the rubric's texts, and each sentence of a longer line."""
    texts: dict[Place, str] = {("task",): rubric.task}
    for layer in LAYERS:
        section = rubric.section(layer)
        texts |= {(layer, "anchors"): section.anchors, (layer, "scale"): section.scale}
    texts |= {text_place(rubric, name): criterion.text for name, criterion in rubric.criteria.items()}
    for place, text in texts.items():
        for line in filter(None, map(str.strip, text.splitlines())):
            for piece in dict.fromkeys([line, *sentences(line)]):
                parts = [piece, re.split("[:：]", piece, maxsplit=1)[-1], *_QUOTED.findall(piece)]
                bare = dict.fromkeys(part.strip(" .。") for part in parts)
                yield _Passage(place, piece, terms(piece), [p for p in bare if _is_long(p, _SHORTEST_COPY)])


def _is_long(text: str, shortest: tuple[int, int]) -> bool:
    return len(text) >= shortest[is_japanese(text)]


def _criteria_reading(rubric: Rubric, place: Place) -> list[str]:
    if "criteria" in place[:2]:
        return [place[2]]
    return [name for name in rubric.criteria if place[0] in ("task", rubric.layers[name])]

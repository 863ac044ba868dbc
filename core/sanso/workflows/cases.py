"""Rated works as a model that writes a rubric is shown them, and which of them it may see."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import zip_longest
from typing import TypeVar

from sanso.analysis.agreement import Agreement, RatedWork, disagreements, has_distance
from sanso.base.i18n import speaking
from sanso.domain.judge import Judge, context_of
from sanso.domain.ratings import Audit, Rating, findings, rating_order
from sanso.domain.results import Results
from sanso.domain.works import Work, counted
from sanso.judging.authoring import Facts

T = TypeVar("T")

MOST_MEASURED = 100
MOST_TESTED = 1000
"""Works on which a wording or a model is tested once. It takes about 800 to tell a gain of 0.1 in kappa."""
MOST_MISSES, MOST_HITS, MOST_FAULTS = 8, 6, 6
LONGEST_TEXT = 4000


def measured_works(works: Sequence[Work], rated: Collection[str], most: int = MOST_MEASURED) -> list[Work]:
    """The rated works on which a draft is measured: a fair sample, if there are many."""
    return rating_order(work for work in counted(works) if work.key in rated)[:most]


def cases_for(
    judge: Judge, results: Results, agreement: Agreement, faults: Sequence[Audit], turn: int
) -> list[Facts]:
    """The judge's misses, its faults, and hits that show where people draw the line. Turns differ in them."""
    noted_first = sorted(agreement.pairs, key=lambda pair: not any(rating.note for rating in pair.ratings))
    hits = in_turns(
        (pair for pair in noted_first if not agreement.differs(pair)), lambda pair: round(pair.people)
    )
    pairs = _window(disagreements([agreement]), MOST_MISSES, turn) + _window(hits, MOST_HITS, turn)
    facts = {pair.work: _both_sides(pair, agreement, results) for pair in pairs}
    for number, audit in enumerate(faults[:MOST_FAULTS], 1):
        with speaking("en"):
            fault = f"{findings().get(audit.finding, audit.finding)}, in the rationale “{audit.rationale}”"
        facts.setdefault(audit.work, {})[f"Fault {number} that a person found"] = cut(fault)
    return [shown(judge, results.by_key[key]) | said for key, said in facts.items()]


def standing_of(agreement: Agreement) -> str:
    """The cases are mostly misses, so without this a writer would overcorrect."""
    misses = sum(map(agreement.differs, agreement.pairs))
    text = f"The judge differs from people on {misses} of {agreement.n} rated texts."
    if agreement.yes_no:
        return text + (
            " It passed {} of the {} that people failed, and failed {} of the {} that people passed."
        ).format(*agreement.false_passes, *agreement.false_fails)
    if has_distance(agreement.scale):
        judge, people = (
            ", ".join(
                f"{value}: {n}"
                for index, value in enumerate(agreement.scale.values)
                if (n := (side == index).sum())
            )
            for side in agreement.points
        )
        return f"{text} Texts at each score, by the judge: {judge}. By people's mean: {people}."
    return text


def shown(judge: Judge, work: Work, longest: int = LONGEST_TEXT) -> dict[str, str]:
    inputs = judge.visible_inputs(work) | context_of(work, judge.rubric)
    lines = "\n".join(f"{name}: {value}" for name, value in inputs.items() if value)
    return {"Inputs": cut(lines, longest), "Text": cut(work.text, longest)}


def said_by(ratings: Iterable[Rating]) -> str:
    return cut("; ".join(f"{r.value} ({r.note})" if r.note else str(r.value) for r in ratings))


def in_turns(items: Iterable[T], kind: Callable[[T], Hashable]) -> list[T]:
    """One of each kind after another, so that any first few show every kind."""
    groups = defaultdict(list)
    for item in items:
        groups[kind(item)].append(item)
    return [item for row in zip_longest(*groups.values()) for item in row if item is not None]


def cut(text: str, longest: int = LONGEST_TEXT) -> str:
    half = longest // 2
    return text if len(text) <= longest else f"{text[:half]}\n[…]\n{text[-half:]}"


def _window(items: list[T], size: int, turn: int) -> list[T]:
    start = max(min(turn * size, len(items) - size), 0)
    return items[start : start + size]


def _both_sides(pair: RatedWork, agreement: Agreement, results: Results) -> dict[str, str]:
    cells, names = results.cells([pair.work]), agreement.target.columns
    verdicts = {
        "The judge" if len(names) == 1 else f"The judge on {name}": cut(
            "; ".join(f"{v.value} ({v.rationale})" for v in cells[pair.work, name] if v.status == "ok")
        )
        for name in names
    }
    people = "People" if len(names) == 1 else "People, on whether it passes every requirement"
    return verdicts | {people: said_by(pair.ratings)}

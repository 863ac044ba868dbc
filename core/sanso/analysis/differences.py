"""Whether two evaluations were judged alike, and exactly how they were not."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary

from cachetools import cached

from sanso.base.i18n import _, ngettext
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge, context_of
from sanso.domain.pairing import Pair, asked_in, version_fields
from sanso.domain.parameters import deciding
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.diff import changes
from sanso.domain.rubric.edits import set_value
from sanso.domain.works import HISTORY, Work, as_text, counted


class Difference(NamedTuple):
    kind: Literal["rubric", "length", "model", "prompt", "parameters", "inputs", "seen", "text"]
    summary: str
    before: str = ""
    after: str = ""


def judge_differences(before: Evaluation, after: Evaluation) -> list[Difference]:
    """Names each part in which the judges' fingerprints differ."""
    found = rubric_differences(before.rubric, after.rubric)
    sides = before, after
    parts = [
        Difference("model", _("Judge model"), _model(before, after), _model(after, before)),
        Difference(
            "parameters", _("Parameters"), *(as_text(deciding(side.judge.parameters)) for side in sides)
        ),
    ]
    if before.origin == after.origin == "judged":
        parts.append(Difference("prompt", _("Sanso's judge prompt"), *(str(s.prompt_version) for s in sides)))
    # A field that one judge was allowed, but that no work has, was seen by neither.
    if before.judge.chosen_inputs != after.judge.chosen_inputs:
        parts.append(Difference("inputs", _("Inputs that the judge sees"), *map(_fields_seen, sides)))
    return found + [part for part in parts if part.before != part.after]


def rubric_differences(old: Rubric, new: Rubric) -> list[Difference]:
    if _without_limit(old) != _without_limit(new):
        return [Difference("rubric", *change) for change in changes(old, new)]
    limits = [as_text(rubric.checks.max_characters) for rubric in (old, new)]
    return [Difference("length", _("Length limit"), *limits)] if limits[0] != limits[1] else []


def seen_differences(before: Evaluation, after: Evaluation, pairs: Sequence[Pair]) -> list[Difference]:
    """One for each input or context field that the two judges saw differently, in a pair or throughout."""
    sides = _seen_in(before), _seen_in(after)
    unlike = defaultdict(list)
    for pair in pairs:
        old, new = (_values(seen[w.key] for w in works) for seen, works in zip(sides, pair, strict=True))
        for name in dict.fromkeys([*old, *new]):
            if old[name] != new[name]:
                unlike[name].append((pair.label, old[name], new[name]))
    in_pairs = [
        Difference(
            "seen",
            ngettext("{name} differs in {n} pair", "{name} differs in {n} pairs", len(rows), name=name),
            *("\n".join(f"{row[0]}: {' | '.join(sorted(row[side]))}" for row in rows) for side in (1, 2)),
        )
        for name, rows in unlike.items()
    ]
    throughout = [
        Difference(
            "seen",
            _("{name} names the version", name=name),
            *(next(iter(s.values())).get(name, "") for s in sides),
        )
        for name in version_fields_seen(before, after)
        if name not in unlike
    ]
    return in_pairs + throughout


def version_fields_seen(before: Evaluation, after: Evaluation) -> list[str]:
    """The fields by which a judge could tell whose text it was reading."""
    return version_fields([list(_seen_in(side).values()) for side in (before, after)])


def text_differences(before: Evaluation, after: Evaluation) -> list[Difference]:
    """A trace's text changes when other fields are picked, or when a later Sanso reads it better."""
    earlier = before.results.by_key
    changed = [w for w in counted(after.works) if w.key in earlier and w.text != earlier[w.key].text]
    summary = ngettext(
        "Another text was read from the trace of {n} work",
        "Other texts were read from the traces of {n} works",
        len(changed),
    )
    return [Difference("text", summary, earlier[changed[0].key].text, changed[0].text)] if changed else []


def seen_by(judge: Judge, work: Work) -> dict[str, str]:
    """Everything but the text that a judge is told about a work."""
    return judge.visible_inputs(work) | context_of(work, judge.rubric)


@cached(WeakKeyDictionary(), key=lambda evaluation: evaluation)
def _seen_in(evaluation: Evaluation) -> dict[str, dict[str, str]]:
    """By work. Evidence is left out: it is part of a version's answer, like its text."""

    def seen(work: Work) -> dict[str, str]:
        if evaluation.origin == "imported":  # nobody knows what another tool saw
            return {}
        in_session = "messages" if work.is_evidence(HISTORY) else None  # its earlier replies are evidence too
        return {
            name: (asked_in(work, name) if name == in_session else value).replace("\r\n", "\n").strip()
            for name, value in seen_by(evaluation.judge, work).items()
            if not work.is_evidence(name)
        }

    return {work.key: seen(work) for work in counted(evaluation.works)}


def _values(seen: Iterable[Mapping[str, str]]) -> dict[str, set[str]]:
    values = defaultdict(set)
    for fields in seen:
        for name, value in fields.items():
            values[name].add(value)
    return values


def _model(evaluation: Evaluation, other: Evaluation) -> str:
    model, behind = evaluation.judge.model, evaluation.judge.identity
    if behind and other.judge.identity and behind.matches(other.judge.identity):
        behind = replace(behind, routing="")
    return f"{model} ({behind})" if evaluation.origin == "judged" else evaluation.provenance


def _fields_seen(evaluation: Evaluation) -> str:
    works = counted(evaluation.works) if evaluation.origin != "imported" else []
    return ", ".join(sorted({name for work in works for name in evaluation.judge.visible_inputs(work)}))


def _without_limit(rubric: Rubric) -> str:
    return set_value(rubric, ("checks", "max_characters"), None).fingerprint

"""Whether two evaluations were judged alike, and exactly how they were not."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sanso.base.i18n import _, ngettext
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge, context_of
from sanso.domain.pairing import Pair
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.diff import changes
from sanso.domain.rubric.edits import set_value
from sanso.domain.works import TOOL_STEPS, Work, as_text, counted


class Difference(NamedTuple):
    kind: Literal["rubric", "length", "model", "prompt", "parameters", "inputs", "seen"]
    summary: str
    before: str = ""
    after: str = ""


def judge_differences(before: Evaluation, after: Evaluation) -> list[Difference]:
    """Names each part in which the judges' fingerprints differ."""
    found = rubric_differences(before.rubric, after.rubric)
    sides = before, after
    parts = [
        Difference("model", _("Judge model"), *(_model(side) for side in sides)),
        Difference("parameters", _("Parameters"), *(as_text(dict(side.judge.parameters)) for side in sides)),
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
    """One for each input or context field that the two judges of some pair saw differently."""
    unlike = defaultdict(list)
    for pair in pairs:
        old, new = _values_seen(before, pair.before), _values_seen(after, pair.after)
        for name in dict.fromkeys([*old, *new]):
            if old[name] != new[name]:
                unlike[name].append((pair.label, old[name], new[name]))
    return [
        Difference(
            "seen",
            ngettext("{name} differs in {n} pair", "{name} differs in {n} pairs", len(rows), name=name),
            *("\n".join(f"{row[0]}: {' | '.join(sorted(row[side]))}" for row in rows) for side in (1, 2)),
        )
        for name, rows in unlike.items()
    ]


def seen_by(judge: Judge, work: Work) -> dict[str, str]:
    """Everything but the text that a judge is told about a work."""
    return judge.visible_inputs(work) | context_of(work, judge.rubric)


def _values_seen(evaluation: Evaluation, works: Sequence[Work]) -> dict[str, set[str]]:
    values: dict[str, set[str]] = defaultdict(set)
    for work in works if evaluation.origin != "imported" else ():  # nobody knows what another tool saw
        for name, value in seen_by(evaluation.judge, work).items():
            values[name].add(value.replace("\r\n", "\n").strip())
    values.pop(TOOL_STEPS, None)  # part of a version's answer, like its text
    return values


def _model(evaluation: Evaluation) -> str:
    model, behind = evaluation.judge.model, evaluation.judge.identity
    return f"{model} ({behind})" if evaluation.origin == "judged" else evaluation.provenance


def _fields_seen(evaluation: Evaluation) -> str:
    works = counted(evaluation.works) if evaluation.origin != "imported" else []
    return ", ".join(sorted({name for work in works for name in evaluation.judge.visible_inputs(work)}))


def _without_limit(rubric: Rubric) -> str:
    return set_value(rubric, ("checks", "max_characters"), None).fingerprint

"""A user's draft rubric, and the choices that are remembered with it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sanso.base.i18n import _
from sanso.domain.judge import Judge
from sanso.domain.prompts import Version
from sanso.domain.rubric import Rubric, edits, from_yaml, scale_of
from sanso.domain.rubric.diff import describe_condition
from sanso.domain.works import Work, as_text, counted, input_fields, name_among
from sanso.files.text import decode
from sanso.judging.plan import skip_reason
from sanso.store import Store, registry
from sanso.store.drafts import Draft, History, Start, Step, recall, remember
from sanso.store.registry import saved_rubrics
from sanso.store.runs import set_notes
from sanso.workflows.works import Source

__all__ = ["Draft", "History", "Start", "Step", "recall", "remember", "saved_rubrics"]

_MOST_OFFERED, _LONGEST_OFFERED = 50, 100


def save(store: Store, draft: Draft, rubric: Rubric, name: str, message: str) -> Version:
    """Save `rubric` in MLflow, and give the draft the same name."""
    named = edits.set_value(rubric, ("name",), name)
    version = registry.save_rubric(store, named, message.strip())
    draft.rename(rubric.name, named.name)
    return version


def uploaded_rubric(content: bytes, file_name: str) -> Rubric:
    return from_yaml(decode(content, file_name))


def see_as(store: Store, source: Source, judge: Judge) -> None:
    """Have the run's judges see the inputs that this one sees, as a fork of it must."""
    if set(judge.inputs) != set(source.inputs):
        set_notes(store, source.run.id, {"inputs": list(judge.inputs)})


def values_of_input(rubric: Rubric, works: Sequence[Work], name: str) -> list[str]:
    """What a condition on this input could ask for, the commonest first."""
    if name in rubric.context and rubric.context[name].choices:
        return list(rubric.context[name].choices)
    seen = Counter(as_text(work.input(name)).strip() for work in works)
    return [text for text, _count in seen.most_common(_MOST_OFFERED) if 0 < len(text) <= _LONGEST_OFFERED]


def misfits(rubric: Rubric, works: Sequence[Work]) -> defaultdict[str, list[str]]:
    """Sentences on each criterion that asks for what these works do not have, or is told two scales."""
    found, works = defaultdict(list), counted(works)
    choosy = {name: each for name, each in rubric.criteria.items() if each.when or each.inputs}
    fields = [*rubric.context, *input_fields(works)] if choosy else []
    for name, criterion in choosy.items():
        if criterion.when and all(skip_reason(rubric, work, name) for work in works):
            only = describe_condition(criterion.when)
            found[name].append(_("It is only for {condition}, and this run has none.", condition=only))
        for wanted in criterion.inputs or ():
            if name_among(fields, wanted) not in fields:
                found[name].append(_("None of these works has the input {name}.", name=wanted))
    for name in rubric.criteria:
        section = rubric.section(layer := rubric.layers[name])
        names_numbers = any(map(str.isdigit, section.scale + section.anchors))
        if names_numbers and rubric.scales[name] != scale_of(layer, section.values):
            found[name].append(_("Its layer's scale or anchors name other values, and its judge reads them."))
    return found

"""What judges see of a run: which inputs, and where the text is in its traces."""

from collections.abc import Sequence
from typing import NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric
from sanso.domain.runs import PickedFields
from sanso.domain.works import InputKind, as_text, input_fields, loose
from sanso.store import Store
from sanso.store.picking import leaves
from sanso.store.runs import get_run, set_notes
from sanso.workflows.works import Source


class Input(NamedTuple):
    name: str
    kind: InputKind | None
    shown: bool
    """To every criterion that does not choose its own inputs."""
    example: str
    works: int
    """How many have it."""
    named_by: list[str]
    """The criteria that see it whether it is shown or not."""


def inputs_of(source: Source, rubric: Rubric) -> list[Input]:
    """Without the context fields, which every judge gets."""
    context, found = set(map(loose, rubric.context)), []
    for name in (name for name in input_fields(source.works) if loose(name) not in context):
        having = [work for work in source.works if work.inputs.get(name) not in (None, "")]
        first = having[0] if having else source.works[0]
        kind = "evidence" if first.is_evidence(name) else first.kinds.get(name)
        named_by = [
            rubric.label(criterion)
            for criterion, rule in rubric.criteria.items()
            if loose(name) in map(loose, rule.inputs or ())
            or (kind == "expectation" and rule.when and loose(rule.when.input) == loose(name))
        ]
        example = as_text(first.inputs.get(name))
        found.append(Input(name, kind, name in source.inputs, example, len(having), named_by))
    return found


def show_input(store: Store, source: Source, name: str, shown: bool) -> None:
    saved = get_run(store, source.run.id).notes.get("inputs")  # a click before this one counts too
    others = [other for other in (source.inputs if saved is None else saved) if other != name]
    set_notes(store, source.run.id, {"inputs": [*others, name] if shown else others})


def trace_fields(source: Source) -> dict[str, str]:
    """Each field of one trace's request and response, with its value. Empty for works that Sanso wrote."""
    return {_dotted(path): value for path, value in leaves(source.contents.example)}


def picked_fields(source: Source) -> tuple[str | None, list[str]]:
    """The text's field and the inputs' fields, if someone picked them."""
    picked = source.run.notes.get("fields")
    return (_dotted(picked["text"]), list(map(_dotted, picked["inputs"]))) if picked else (None, [])


def pick_fields(store: Store, source: Source, text: str | None, inputs: Sequence[str] = ()) -> None:
    """With no `inputs`, they are the whole request."""
    earlier = source.run.notes.get("fields")
    known = [*(path for path, _value in leaves(source.contents.example))]
    paths = {
        _dotted(path): list(path)
        for path in [*known, *([earlier["text"], *earlier["inputs"]] if earlier else ())]
    }
    if text is None:
        raise SansoError(_("Pick the field that holds the text."))
    if unknown := [name for name in (text, *inputs) if name not in paths]:
        raise SansoError(
            _(
                "These traces have no field {name}. They have: {known}.",
                name=unknown[0],
                known=", ".join(paths) or _("none"),
            )
        )
    fields = PickedFields(text=paths[text], inputs=[paths[name] for name in inputs])
    set_notes(store, source.run.id, {"fields": fields, "inputs": None})


def forget_fields(store: Store, source: Source) -> None:
    set_notes(store, source.run.id, {"fields": None, "inputs": None})


def _dotted(path: Sequence[str | int]) -> str:
    return ".".join(map(str, path))

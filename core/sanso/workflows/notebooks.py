"""Placing a notebook's scorers in layers, and making a rubric of its judges."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _, speaking
from sanso.domain.builtin_judges import BuiltinJudge, builtin_judges
from sanso.domain.evaluation import Evaluation
from sanso.domain.notebook import IGNORED, Scorer
from sanso.domain.rubric import LAYERS, Layer, Rubric, preset
from sanso.domain.runs import Notes, Run
from sanso.domain.scale_guess import as_typed, read_typed
from sanso.domain.works import EVIDENCE, HISTORY, default_inputs, input_fields
from sanso.store import Store
from sanso.store.notebook import builtin_instructions, read_notebook_evaluation
from sanso.store.runs import set_notes

_LINE_END, _SENTENCE_END = re.compile(r"\n"), re.compile(r"[.!?]\s|[。！？]")
_VARIABLE = re.compile(r"\{\{\s*(outputs|inputs|expectations|trace|conversation)\s*\}\}")
_SANSO_MARK = re.compile(r"\s*\(Sanso judge \w+\)$")


def place_scorers(
    store: Store, notebook: Evaluation, layers: Mapping[str, str], values: Mapping[str, str]
) -> None:
    """Record the layer, or `IGNORED`, and the values that a person chose for each of a notebook's scorers."""
    set_notes(store, notebook.run.id, _choices(notebook, layers, values))


def read_notebook(
    store: Store, run: Run, layers: Mapping[str, str] | None = None, values: Mapping[str, str] | None = None
) -> Evaluation:
    """With these choices for this once. Scorers that only ever say Yes or No are taken to be requirements."""
    if run.kind or not run.is_evaluation:
        raise SansoError(_("The run {name} was not judged with mlflow.genai.evaluate.", name=run.name))
    found = read_notebook_evaluation(store, run)
    yes_no = {name: "requirement" for name in found.unplaced if found.scorers[name].is_yes_no}
    if not (yes_no or layers or values):
        return found
    return read_notebook_evaluation(store, run, _choices(found, {**yes_no, **(layers or {})}, values or {}))


def judges_in(notebook: Evaluation) -> list[str]:
    """The scorers that a rubric can take over, whatever their layers."""
    return [
        name for name, scorer in notebook.scorers.items() if scorer.instructions or _builtin(name, scorer)
    ]


def left_out(notebook: Evaluation) -> list[str]:
    """A sentence for each kind of scorer that `rubric_from` leaves out, with their names."""
    scorers, taken = notebook.scorers, {*judges_in(notebook), *notebook.rubric.checks.names}
    chosen = [name for name, scorer in scorers.items() if scorer.layer == IGNORED]
    rest = [name for name in scorers if name not in taken and name not in chosen]
    code = [name for name in rest if not scorers[name].by_model]
    unknown = [name for name in rest if scorers[name].by_model]
    sentences = {
        _("Left out by choice: {names}."): chosen,
        _("Left out, since they are code and not a model's judgement: {names}."): code,
        _("Left out, since the run holds no one set of instructions for them: {names}."): unknown,
    }
    return [sentence.format(names=", ".join(names)) for sentence, names in sentences.items() if names]


def rubric_from(notebook: Evaluation) -> Rubric:
    """The notebook's judges as criteria, each on its own scale and seeing what it saw."""
    read, judges = notebook.rubric, judges_in(notebook)
    if unplaced := [name for name in notebook.unplaced if name in judges]:
        raise SansoError(_("Choose a layer for each of these first: {names}.", names=", ".join(unplaced)))
    if not read.criteria.keys() & judges:
        refusal = _("The run {name} holds no judge's instructions.", name=notebook.run.name)
        raise SansoError(" ".join([refusal, *left_out(notebook)]))
    method = preset(f"first-episode-{read.language}")
    data: dict[str, Any] = {
        "name": re.sub(r"[^A-Za-z0-9_.-]+", "-", read.name).strip("-") or "notebook",
        "language": read.language,
        "checks": read.checks.model_dump(),
        "context": {
            name: field.model_dump()
            for name, field in method.context.items()
            if any(work.input(name) for work in notebook.works)
        },
    }
    with speaking(read.language):
        return Rubric.from_data(data | {layer: _section(notebook, layer, judges) for layer in LAYERS})


def common_opening(texts: Sequence[str]) -> str:
    """The whole lines that all texts begin with, or else the whole sentences. Each keeps something."""
    columns = zip(*(text.rstrip()[:-1] for text in texts), strict=False) if len(texts) > 1 else ()
    shared = "".join(column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns))
    for boundary in _LINE_END, _SENTENCE_END:
        if ends := [match.end() for match in boundary.finditer(shared)]:
            return shared[: ends[-1]]
    return ""


def _choices(notebook: Evaluation, layers: Mapping[str, str], typed: Mapping[str, str]) -> Notes:
    """The run's notes on its scorers, with these added once they are seen to make sense."""
    if unknown := [name for name in (*layers, *typed) if name not in notebook.scorers]:
        names = ", ".join(notebook.scorers)
        raise SansoError(_("The run has no scorer {name}. It has: {names}.", name=unknown[0], names=names))
    values = dict(notebook.run.notes.get("values", {}))
    for name, scorer in notebook.scorers.items():
        layer = layers.get(name)
        if layer not in (*LAYERS, IGNORED, None):
            raise SansoError(_("{name} is not a layer.", name=layer))
        if layer == "requirement" and not scorer.can_be_requirement:
            raise SansoError(_("{name} does not answer Yes or No, so it cannot be a requirement.", name=name))
        if name in typed and layer not in ("requirement", IGNORED):
            # A label that was found may hold a comma, which a typed one cannot.
            is_unchanged = scorer.values and typed[name] == as_typed(scorer.values)
            values[name] = scorer.values if is_unchanged else read_typed(str(typed[name]))
        elif layer and scorer.needs_values_in(layer):
            raise SansoError(_("Give the values of {name} too, from worst to best.", name=name))
        elif layer in ("quality", "diagnostic") and scorer.values:
            values[name] = scorer.values
    return {"layers": {**notebook.run.notes.get("layers", {}), **layers}, "values": values}


def _section(notebook: Evaluation, layer: Layer, judges: Sequence[str]) -> dict[str, Any]:
    """What all of a layer's criteria share, their values and their opening, is said once."""
    read = notebook.rubric.section(layer).criteria
    criteria = {name: _criterion(notebook, name) for name in read if name in judges}
    values = {name: read[name].model_dump()["values"] for name in criteria}
    opening = common_opening([criterion["text"] for criterion in criteria.values()])
    is_one_scale = len({notebook.rubric.scales[name] for name in criteria}) == 1
    for name, criterion in criteria.items():
        criterion["text"] = criterion["text"].removeprefix(opening)
        criterion["values"] = None if is_one_scale else values[name]
    shared = next(iter(values.values())) if is_one_scale else None
    return {"values": shared, "scale": opening, "criteria": criteria}


def _criterion(notebook: Evaluation, name: str) -> dict[str, Any]:
    scorer, works = notebook.scorers[name], notebook.works
    usual, present = default_inputs(works), input_fields(works)
    kinds = {field: kind for work in works for field, kind in work.kinds.items()}
    asked = [field for field in usual if not any(work.is_evidence(field) for work in works)]
    criterion: dict[str, Any] = {"label": notebook.rubric.criteria[name].label}
    if builtin := _builtin(name, scorer):
        sees = {*asked, *builtin.needs, *builtin.sees}
        needed = [field for field in builtin.needs if field in present] or builtin.needs
        criterion |= {"text": builtin.text, "when": {"input": needed[0]} if len(needed) == 1 else None}
    elif _SANSO_MARK.search(scorer.instructions):
        return criterion | {"text": _SANSO_MARK.sub("", scorer.instructions)}
    else:
        meanings = {
            "outputs": (_("the text"), []),
            "inputs": (_("the inputs"), asked),
            "expectations": (
                _("the expectations among the inputs"),
                [f for f in kinds if kinds[f] == "expectation"],
            ),
            "trace": (_("the text with its inputs and steps"), [*asked, *EVIDENCE]),
            "conversation": (_("the conversation, which ends with the text"), [*asked, HISTORY]),
        }
        # `Guidelines` has no variables, and sees the request.
        variables = _VARIABLE.findall(scorer.instructions) or ["inputs"]
        sees = {field for variable in variables for field in meanings[variable][1]}
        criterion["text"] = _VARIABLE.sub(lambda match: meanings[match[1]][0], scorer.instructions)
    inputs = [field for field in present if field in sees]
    return criterion | {"inputs": None if set(inputs) == set(usual) else inputs}


def _builtin(name: str, scorer: Scorer) -> BuiltinJudge | None:
    """A user's judge may have a built-in's name, and then has instructions of its own."""
    known = builtin_judges()
    if name not in known or not scorer.by_model or (scorer.said and not scorer.is_yes_no):
        return None
    is_mlflows = name == "expectations_guidelines" or not scorer.instructions
    return known[name] if is_mlflows or scorer.instructions in builtin_instructions() else None

"""From what a user names to a rubric and a judge."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.frozen import FrozenJudge, judge_in
from sanso.domain.judge import Judge
from sanso.domain.parameters import deciding
from sanso.domain.rubric import Rubric, from_yaml, preset, preset_names
from sanso.domain.works import EVIDENCE
from sanso.files.text import read_text
from sanso.store import Store, registry
from sanso.store.frozen import is_frozen, load_frozen
from sanso.workflows.matching import with_works
from sanso.workflows.works import Source


def resolve_rubric(store: Store, rubric: str | Path | Rubric) -> Rubric:
    """A preset, a YAML path, `NAME@VERSION` or a frozen judge's name."""
    found = _look_up(store, rubric)
    return found.judge.rubric if isinstance(found, FrozenJudge) else found


def resolve_judge(
    store: Store,
    source: Source,
    rubric: str | Path | Rubric,
    model: str | None = None,
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> tuple[Source, Judge]:
    """The judge that these arguments name, and the works as it is to see them."""
    chosen = choose_judge(store, rubric, model, inputs, parameters, source.inputs)
    source.require_works()
    if isinstance(chosen, FrozenJudge):
        criteria = chosen.judge.rubric.criteria.values()
        optional = {*EVIDENCE, *(criterion.when.input for criterion in criteria if criterion.when)}
        inputs = [name for name in chosen.judge.inputs if name not in optional]
        source = with_works(source, chosen.view_of)
    judge = judge_in(chosen)
    source.require_fields([field for field in inputs or () if field not in judge.rubric.context])
    return source, judge


def choose_judge(
    store: Store,
    rubric: str | Path | Rubric,
    model: str | None = None,
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    usual_inputs: Sequence[str] = (),
) -> Judge | FrozenJudge:
    found = _look_up(store, rubric)
    if isinstance(found, Rubric):
        if not (model := model or settings.default_model()):
            raise SansoError(_("Name a model, or set SANSO_MODEL."))
        return Judge(found, model, tuple(usual_inputs if inputs is None else inputs), parameters or {})
    judge = found.judge
    other_inputs = inputs is not None and set(inputs) != set(judge.inputs)
    other_parameters = deciding(parameters or {}) not in ({}, deciding(judge.parameters))
    if other_inputs or other_parameters or model not in (None, judge.model):
        raise SansoError(
            _("The frozen judge {name} has its own model, parameters and inputs. Fork it.", name=found.name)
        )
    return replace(found, judge=replace(judge, parameters={**judge.parameters, **(parameters or {})}))


def _look_up(store: Store, rubric: str | Path | Rubric) -> Rubric | FrozenJudge:
    if isinstance(rubric, Rubric):
        return rubric
    if str(rubric) in preset_names():
        return preset(str(rubric))
    path = Path(rubric).expanduser()
    if path.is_file() or path.suffix in (".yaml", ".yml"):
        return from_yaml(read_text(path))
    if is_frozen(store, str(rubric)):
        return load_frozen(store, str(rubric))
    if "@" in str(rubric):
        return registry.load_rubric(store, str(rubric))
    raise SansoError(
        _(
            "{name} is not a YAML file, a saved NAME@VERSION, a frozen judge or a preset ({presets}).",
            name=rubric,
            presets=", ".join(preset_names()),
        )
    )

"""A run that `mlflow.genai.evaluate` judged, read as an evaluation."""

import re
from collections.abc import Mapping
from typing import Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge
from sanso.domain.rubric import LAYERS, Rubric, preset, scale_of
from sanso.domain.runs import Run
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import default_inputs, input_fields
from sanso.store.assessments import judge_assessments, to_verdict
from sanso.store.connection import Store, reads
from sanso.store.runs import set_notes
from sanso.store.traces import RunContents, read_into

IGNORED = "ignored"
_LENGTH_CHECK = re.compile(r"within_([1-9]\d*)_characters")


def place_criteria(store: Store, run: Run, layers: Mapping[str, str]) -> None:
    """Record the layer, or `IGNORED`, that a person chose for each of a notebook's criteria."""
    set_notes(store, run.id, {"layers": {**(run.notes.get("layers") or {}), **layers}})


@reads
def read_notebook_evaluation(
    store: Store, run: Run, layers: Mapping[str, str] | None = None, progress: Progress | None = None
) -> Evaluation:
    """`layers` places criteria for this once."""
    contents, method = RunContents(run), preset("first-episode-en")
    chosen = {**(run.notes.get("layers") or {}), **(layers or {})}
    placed: dict[str, Any] = {**method.layers, **chosen}
    verdicts: dict[tuple[str, str], Verdict] = {}
    instructions: dict[str, str] = {}
    models: dict[str, None] = {}
    ours = False
    for work, info in read_into(store, contents, progress):
        for assessment, note in judge_assessments(info, run.id):
            name = assessment.name
            declared = assessment.metadata.get("sanso.layer")  # by Sanso's own scorers
            ours |= declared is not None
            if declared in LAYERS and name not in chosen:
                placed[name] = declared
            layer = placed.setdefault(name, "requirement" if _LENGTH_CHECK.fullmatch(name) else None)
            if layer == IGNORED:
                continue
            verdicts[work.key, name] = to_verdict(
                assessment, note, work.key, layer, layer and scale_of(layer)
            )
            instructions[name] = instructions.get(name) or assessment.metadata.get("guideline", "")
            if assessment.source_type == "LLM_JUDGE":
                models[assessment.source_id] = None
    contents.require_known_shape()
    if not verdicts:
        raise SansoError(_("The run {name} has not been judged yet.", name=run.name))
    names = [name for name in placed if name in instructions]
    rubric = _rubric(run.name, {name: placed[name] for name in names}, instructions, method)
    missing = [
        Verdict(work.key, layer, name, 0, "skipped", rationale=_("No verdict is stored."))
        for work in contents.works
        for name, layer in rubric.layers.items()
        if (work.key, name) not in verdicts
    ]
    model = ", ".join(models) or _("code")
    # MLflow's own judges get every input.
    judge = Judge(
        rubric, model, default_inputs(contents.works) if ours else tuple(input_fields(contents.works))
    )
    frame, unplaced = (
        to_frame([*verdicts.values(), *missing]),
        [name for name in names if placed[name] is None],
    )
    return Evaluation(run, judge, "notebook", 1, contents.works, frame, unplaced, len(contents.unusable))


def _rubric(
    name: str, layers: Mapping[str, str | None], instructions: Mapping[str, str], method: Rubric
) -> Rubric:
    """As much of the notebook's rubric as its assessments tell."""
    data: dict[str, Any] = {"name": " ".join(name.split())[:100], "checks": {}}
    data |= {layer: {"criteria": {}} for layer in LAYERS}
    for criterion, layer in layers.items():
        length = _LENGTH_CHECK.fullmatch(criterion)
        if layer == "requirement" and criterion == "non_empty":
            data["checks"]["non_empty"] = True
        elif layer == "requirement" and length and "max_characters" not in data["checks"]:
            data["checks"]["max_characters"] = length[1]
        elif layer:
            label = method.label(criterion) if criterion in method.criteria else ""
            data[layer]["criteria"][criterion] = {
                "text": instructions[criterion].strip() or criterion,
                "label": label,
            }
    return Rubric.from_data(data)

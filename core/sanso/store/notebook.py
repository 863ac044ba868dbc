"""A run that `mlflow.genai.evaluate` judged, read as an evaluation."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from mlflow.exceptions import MlflowException

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain import scale_guess
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge
from sanso.domain.notebook import IGNORED, Scorer, in_method_order, method_layer, rubric_of
from sanso.domain.rubric import LAYERS, Rubric
from sanso.domain.runs import Notes, Run
from sanso.domain.scale import ONE_TO_FIVE
from sanso.domain.verdicts import Verdict, to_frame
from sanso.domain.works import default_inputs, input_fields
from sanso.store import private
from sanso.store.assessments import LAYER, VALUES, judge_assessments, to_verdict
from sanso.store.connection import NotFound, Store, reads
from sanso.store.records import Assessment
from sanso.store.runs import get_run
from sanso.store.traces import RunContents, read_into


class _Said(NamedTuple):
    work: str
    assessment: Assessment
    note: str


@reads
def read_notebook_evaluation(
    store: Store, run: Run, chosen: Notes | None = None, progress: Progress | None = None
) -> Evaluation:
    """`chosen` takes the place of the run's notes on `layers` and `values`, for this once."""
    contents = RunContents(run)
    by_name: dict[str, list[_Said]] = defaultdict(list)
    for work, info in read_into(store, contents, progress):
        for assessment, note in judge_assessments(info, run.id):
            by_name[assessment.name].append(_Said(work.key, assessment, note))
    contents.require_known_shape()
    if not by_name:
        raise SansoError(_("The run {name} has not been judged yet.", name=run.name))
    _add_references(store, contents, by_name)
    registered = _registered_judges(store, run)
    scorers = {
        name: _scorer(name, [each.assessment for each in by_name[name]], chosen or run.notes, registered)
        for name in in_method_order(by_name)
    }
    rubric = rubric_of(run.name, scorers)
    kept = [each for name, scorer in scorers.items() if scorer.layer != IGNORED for each in by_name[name]]
    verdicts = _verdicts(kept, rubric)
    present = {(verdict.work, verdict.criterion) for verdict in verdicts}
    verdicts += [
        Verdict(work.key, layer, name, 0, "skipped", rationale=_("No verdict is stored."))
        for work in contents.works
        for name, layer in rubric.layers.items()
        if (work.key, name) not in present
    ]
    models = {each.assessment.source_id for each in kept if each.assessment.source_type == "LLM_JUDGE"}
    # MLflow's own judges get every input.
    ours = any(LAYER in each.assessment.metadata for each in kept)
    inputs = default_inputs(contents.works) if ours else tuple(input_fields(contents.works))
    return Evaluation(
        run=run,
        judge=Judge(rubric, ", ".join(sorted(models)) or _("code"), inputs),
        origin="notebook",
        repeats=1,
        works=contents.works,
        verdicts=to_frame(verdicts),
        unusable=len(contents.unusable),
        scorers=scorers,
    )


def _add_references(store: Store, contents: RunContents, by_name: dict[str, list[_Said]]) -> None:
    """The works of attached runs that a notebook judged too, with their verdicts under the same names."""
    own = {work.key for work in contents.works}
    for run_id in contents.run.notes.get("references") or ():
        with suppress(NotFound):  # the Runs page tells of a deleted one
            attached = get_run(store, run_id)
            for work, info in read_into(store, RunContents(attached)) if attached.is_evaluation else ():
                said = [each for each in judge_assessments(info, run_id) if each[0].name in by_name]
                if said and work.key not in own:
                    own.add(work.key)
                    contents.works.append(replace(work, reference=True))
                    for assessment, note in said:
                        by_name[assessment.name].append(_Said(work.key, assessment, note))


@cache
def builtin_instructions() -> frozenset[str]:
    """Of those of MLflow's built-in judges that store theirs, as a user's judge does."""
    from mlflow.genai.scorers import Completeness, Fluency, Summarization

    return frozenset(judge().instructions.strip() for judge in (Completeness, Fluency, Summarization))


def _scorer(name: str, assessments: list[Assessment], notes: Notes, registered: Mapping[str, Any]) -> Scorer:
    decided = [each for each in assessments if each.error is None and each.value is not None]
    said = [each.value for each in decided]
    stored = {each.metadata.get("guideline", "").strip() for each in assessments} - {""}
    instructions = stored.pop() if len(stored) == 1 else ""
    # Sanso's own scorers state both.
    stated = {key: value for each in assessments for key, value in each.metadata.items()}
    layer = stated[LAYER] if stated.get(LAYER) in LAYERS else method_layer(name, said, instructions)
    schema = registered.get(instructions)
    values = scale_guess.guess(said, instructions, schema)
    if layer in ("quality", "diagnostic") and "enum" not in (schema or {}):
        values = json.loads(stated[VALUES]) if VALUES in stated else ONE_TO_FIVE.to_data()
    confirmed = notes.get("values", {}).get(name)
    is_placed = notes.get("layers", {}).get(name) in ("quality", "diagnostic")
    if is_placed and not confirmed and values == scale_guess.guess([1]) and all(raw == 1 for raw in said):
        values = None  # format 1 read it as the worst of 1 to 5, and the guess makes it the best of 0 to 1
    is_guessed = isinstance(values, list) and not confirmed and VALUES not in stated
    scorer = Scorer(
        layer=notes.get("layers", {}).get(name, layer),
        values=confirmed or values,
        is_in_order=not is_guessed or bool(scale_guess.in_known_order(list(values or ()))),
        said=tuple(sorted({f"{raw:g}" if isinstance(raw, float) else str(raw) for raw in said})),
        instructions=instructions,
        by_model=not decided or any(each.source_type == "LLM_JUDGE" for each in decided),
    )
    return scorer._replace(layer=None) if scorer.needs_values_in(scorer.layer) else scorer


def _verdicts(said: list[_Said], rubric: Rubric) -> list[Verdict]:
    """Several verdicts under one name, such as one for each chunk, all count, as repeats do."""
    totals = Counter((each.work, each.assessment.name) for each in said)
    earlier: Counter[tuple[str, str]] = Counter()
    verdicts = []
    for work, assessment, note in said:
        name = assessment.name
        layer = rubric.layers.get(name)
        if layer == "requirement" and assessment.value in (0, 1):
            assessment = assessment._replace(value=bool(assessment.value))
        verdict = to_verdict(assessment, note, work, layer, rubric.scales.get(name))
        verdicts.append(verdict._replace(repeat=earlier[work, name], is_part=totals[work, name] > 1))
        earlier[work, name] += 1
    return verdicts


def _registered_judges(store: Store, run: Run) -> dict[str, Any]:
    """The JSON schema of each registered judge's value, by its instructions. Assessments do not hold it."""
    try:
        scorers = private.registered_scorers(store, run.experiment_id).values()
    except MlflowException:  # a user may read a run and not its experiment's scorers
        return {}
    judges = [json.loads(scorer).get("instructions_judge_pydantic_data") for scorer in scorers]
    return {judge["instructions"].strip(): judge.get("feedback_value_type") for judge in judges if judge}

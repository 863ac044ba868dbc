"""Freezing a judge, comparing versions, generating a new one, and judges to and from notebooks."""

import logging
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sanso.analysis.comparison import Comparison
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.frozen import FrozenJudge
from sanso.domain.prompts import Template
from sanso.domain.rubric import Rubric
from sanso.store import connect
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import get_run
from sanso.workflows import comparison as _compare
from sanso.workflows import freezing as _freezing
from sanso.workflows import matching as _matching
from sanso.workflows import notebooks as _notebooks
from sanso.workflows import scorers as _scorers
from sanso.workflows.evaluation import require_repeats
from sanso.workflows.generation import inputs as _inputs
from sanso.workflows.generation import prompts as _prompts
from sanso.workflows.generation import versions as _generate
from sanso.workflows.generation.baseline import open_baseline
from sanso.workflows.generation.drafted_inputs import InputDrafter
from sanso.workflows.progress_bar import with_progress_bar
from sanso.workflows.rubrics import choose_judge, resolve_judge
from sanso.workflows.works import open_source


def freeze(
    run: str,
    *,
    name: str,
    rubric: str | Path | Rubric | None = None,
    model: str | None = None,
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    tracking_uri: str | None = None,
) -> FrozenJudge:
    """Freeze the judge of an evaluation, or a rubric and a model with a run's works.

    Args:
        run: An evaluation, or any run if a rubric is given.
        name: The judge's name, which can then be given as a rubric.
        rubric: A `Rubric`, a YAML file, a preset, a saved `NAME@VERSION`, or a frozen judge's name.
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`. By default SANSO_MODEL.
        inputs: The inputs that judges see. By default those chosen on the Runs page.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    found = get_run(store, run)
    if rubric is not None:
        source, judge = resolve_judge(store, open_source(store, found), rubric, model, inputs, parameters)
        return _freezing.freeze(store, source, judge, name)
    if not found.is_evaluation or model or parameters or inputs is not None:
        raise SansoError(_("Give an evaluation alone, or a run with a rubric and a model."))
    return _freezing.freeze_evaluation(store, read_evaluation(store, found), name)


def compare(
    before: str,
    after: str,
    *,
    pair_on: Sequence[str] | None = None,
    rubric: str | Path | Rubric | None = None,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    inputs: Sequence[str] | None = None,
    retry: bool = False,
    repeats: int = 1,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> Comparison:
    """Whether a version is better than a baseline: two evaluations, or two runs and a judge.

    Args:
        before: The baseline's run id or URL.
        after: The other version's.
        pair_on: The fields on which works pair up. By default their inputs.
        rubric: A frozen judge or a rubric, with which both are first judged alike.
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`. By default SANSO_MODEL.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        inputs: The inputs that judges see. By default those chosen on the Runs page.
        retry: First ask each evaluation's own judge again for the verdicts that are errors.
        repeats: How many times each verdict is asked for.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    return compare_versions(
        [before, after],
        pair_on=pair_on,
        rubric=rubric,
        model=model,
        parameters=parameters,
        inputs=inputs,
        retry=retry,
        repeats=repeats,
        concurrency=concurrency,
        max_cost=max_cost,
        tracking_uri=tracking_uri,
    )[0]


def compare_versions(
    runs: Sequence[str],
    *,
    pair_on: Sequence[str] | None = None,
    rubric: str | Path | Rubric | None = None,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    inputs: Sequence[str] | None = None,
    retry: bool = False,
    repeats: int = 1,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> list[Comparison]:
    """Each of the others against the first. With a rubric or frozen judge, all are judged alike first.

    Args:
        runs: Run ids or URLs, the baseline first.
        pair_on: The fields on which works pair up. By default their inputs.
        rubric: A frozen judge or a rubric, with which all are first judged alike.
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`. By default SANSO_MODEL.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        inputs: The inputs that judges see. By default those chosen on the Runs page.
        retry: First ask each evaluation's own judge again for the verdicts that are errors.
        repeats: How many times each verdict is asked for.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    found = [get_run(store, run) for run in runs]
    if len(found) < 2:
        raise SansoError(_("Pick two or more runs to compare."))
    if rubric is not None:
        sources = [open_source(store, run) for run in found]
        judge = choose_judge(store, rubric, model, inputs, parameters, sources[0].inputs)
        require_repeats(repeats)
        matched = _matching.match_versions(sources, judge, pair_on, repeats)
        judged = with_progress_bar(
            lambda progress: _matching.judge_all(store, matched.assignments, progress), max_cost, concurrency
        )
        comparisons = compare_versions(judged, pair_on=pair_on, tracking_uri=tracking_uri)
        return [replace(each, adjustments=tuple(matched.adjustments)) for each in comparisons]
    if model or parameters or inputs is not None or repeats != 1:
        raise SansoError(_("A model needs a rubric to judge with."))
    if unjudged := [run for run in found if not run.is_evaluation]:
        raise SansoError(
            _(
                "The run {name} is not an evaluation. Name a rubric or a frozen judge to judge it with.",
                name=unjudged[0].name,
            )
        )
    evaluations = [read_evaluation(store, run) for run in found]
    if not retry:
        return _compare.compare_all(evaluations, pair_on)
    judged = with_progress_bar(
        lambda progress: _matching.retry_failed(store, evaluations, progress), max_cost, concurrency
    )
    return compare_versions(judged, pair_on=pair_on, tracking_uri=tracking_uri)


def generate(
    run: str,
    *,
    prompt: str | None = None,
    template: Template | None = None,
    judge: str | None = None,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    add: str | Path | Sequence[Mapping[str, Any]] = (),
    dataset: str | None = None,
    draft_inputs: int = 0,
    max_characters: int | None = None,
    both: bool = False,
    old_prompt: str | None = None,
    message: str = "",
    repeats: int = 1,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> _generate.Generated:
    """Generate on a run's inputs with another prompt, and judge both versions alike.

    Args:
        run: The baseline: a run, or an evaluation whose judge is used again.
        prompt: A saved prompt, as `NAME@VERSION`.
        template: In place of `prompt`: a text or messages, saved as the next version.
        judge: A frozen judge's name. With no judge, nothing is judged.
        model: The model that writes. By default the run's.
        parameters: The writing model's parameters, over the run's own.
        add: More inputs for both versions, as a table or as rows.
        dataset: An MLflow dataset of more inputs.
        draft_inputs: How many more inputs the writing model drafts to be like the run's own.
        max_characters: The new version's length limit. Alone, it also puts that limit into the prompt.
        both: Generate the old version afresh too.
        old_prompt: The `NAME@VERSION` that wrote the run, if the run is not linked to it.
        message: What changed in the prompt.
        repeats: How many times each verdict is asked for.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    if (prompt and template is not None) or (not prompt and template is None and max_characters is None):
        raise SansoError(_("Give either a saved prompt version or a new template."))
    store = connect(tracking_uri)
    found = get_run(store, run)
    baseline = open_baseline(store, open_source(store, found), old_prompt)
    old, recipe = baseline.require_prompt(), baseline.recipe
    start = _prompts.generation_prompt(store, prompt) if prompt else old
    rows = _inputs.table_inputs(Path(add), baseline) if isinstance(add, str | Path) else [*map(dict, add)]
    rows += _inputs.dataset_inputs(store, dataset) if dataset else []
    generation = _generate.Generation(
        baseline=baseline,
        template=start.template if template is None else template,
        recipe=replace(
            recipe, model=model or recipe.model, parameters={**recipe.parameters, **(parameters or {})}
        ),
        judge=_freezing.judge_to_repeat(store, found, judge),
        added=_inputs.new_briefs(baseline, rows),
        both=both,
        max_characters=max_characters,
        repeats=repeats,
    )
    if not prompt and template is None:
        generation = generation.with_limit_stated()
    for warning in generation.warnings:
        logging.getLogger("sanso").warning(warning)

    def work(progress: Progress) -> _generate.Generated:
        ready = generation
        _generate.check_ready(store, ready)
        if draft_inputs:
            writer = _generate.writer_for(store, ready.recipe)
            drafted = InputDrafter(baseline).draft(writer, draft_inputs, rows, progress)
            ready = replace(ready, added=_inputs.new_briefs(baseline, rows + drafted))
            _generate.check_ready(store, ready)
        return _generate.generate(
            store, ready, _prompts.save_prompt(store, start, ready.template, message), progress
        )

    return with_progress_bar(work, max_cost, concurrency)


def scorers(
    rubric: str | Path | Rubric,
    model: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    tracking_uri: str | None = None,
) -> list[Any]:
    """Scorers for `mlflow.genai.evaluate` that send the dashboard's requests. `rubric` may be frozen.

    Args:
        rubric: A `Rubric`, a YAML file, a preset, a saved `NAME@VERSION`, or a frozen judge's name.
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`. By default SANSO_MODEL.
        inputs: The inputs that judges see. By default each row's, without the hidden ones.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    chosen = choose_judge(store, rubric, model, inputs, parameters)
    return _scorers.scorers_for(store, chosen, inputs is None and not isinstance(chosen, FrozenJudge))


def notebook_rubric(
    run: str,
    *,
    layers: Mapping[str, str] | None = None,
    values: Mapping[str, str] | None = None,
    tracking_uri: str | None = None,
) -> Rubric:
    """A rubric from the judges of a run of `mlflow.genai.evaluate`. It warns of the scorers left out.

    Args:
        run: A run's id or URL.
        layers: `requirement`, `quality`, `diagnostic` or `ignored`, by criterion.
        values: `"1-10"` or `"poor, fair, good"`, by criterion. By default told from the run.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    notebook = _notebooks.read_notebook(store, get_run(store, run), layers, values)
    rubric = _notebooks.rubric_from(notebook)
    for sentence in _notebooks.left_out(notebook):
        warnings.warn(sentence, stacklevel=2)
    return rubric

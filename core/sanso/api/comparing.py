"""Freezing a judge, comparing versions, generating a new one, and judges to and from notebooks."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sanso.analysis.comparison import Comparison
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.frozen import FrozenJudge
from sanso.domain.prompts import Template
from sanso.domain.rubric import Rubric
from sanso.store import connect
from sanso.store.evaluations import read_evaluation
from sanso.store.generation import dataset_inputs
from sanso.store.runs import get_run
from sanso.workflows import comparison as _compare
from sanso.workflows import freezing as _freezing
from sanso.workflows import matching as _matching
from sanso.workflows import notebooks as _notebooks
from sanso.workflows.generation import versions as _generate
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
    """Freeze the judge of an evaluation, or a rubric and a model with a run's works."""
    store = connect(tracking_uri)
    found = get_run(store, run)
    if rubric is not None:
        source, judge = resolve_judge(store, open_source(store, found), rubric, model, inputs, parameters)
        return _freezing.freeze(store, source, judge, name)
    if not found.is_evaluation or model or parameters or inputs is not None:
        raise SansoError(_("Give an evaluation alone, or a run with a rubric and a model."))
    return _freezing.freeze_evaluation(store, read_evaluation(store, found), name)


def compare(before: str, after: str, **options: Any) -> Comparison:
    """Two evaluations, or two runs and a judge. It takes the options of `compare_versions`."""
    return compare_versions([before, after], **options)[0]


def compare_versions(
    runs: Sequence[str],
    *,
    pair_on: Sequence[str] | None = None,
    rubric: str | Path | Rubric | None = None,
    model: str | None = None,
    parameters: Mapping[str, Any] | None = None,
    tracking_uri: str | None = None,
) -> list[Comparison]:
    """Each of the others against the first. With a rubric or frozen judge, all are judged alike first."""
    store = connect(tracking_uri)
    found = [get_run(store, run) for run in runs]
    if len(found) < 2:
        raise SansoError(_("Pick two or more runs to compare."))
    if rubric is not None:
        sources = [open_source(store, run) for run in found]
        judge = choose_judge(store, rubric, model, None, parameters, sources[0].inputs)
        matched = _matching.match_versions(sources, judge, pair_on)
        judged = with_progress_bar(lambda progress: _matching.judge_matched(store, matched, progress))
        comparisons = compare_versions(judged, pair_on=pair_on, tracking_uri=tracking_uri)
        return [replace(each, adjustments=tuple(matched.adjustments)) for each in comparisons]
    if model or parameters:
        raise SansoError(_("A model needs a rubric to judge with."))
    if unjudged := [run for run in found if not run.is_evaluation]:
        raise SansoError(
            _(
                "The run {name} is not an evaluation. Name a rubric or a frozen judge to judge it with.",
                name=unjudged[0].name,
            )
        )
    return _compare.compare_all([read_evaluation(store, run) for run in found], pair_on)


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
    both: bool = False,
    old_prompt: str | None = None,
    message: str = "",
    tracking_uri: str | None = None,
) -> _generate.Generated:
    """Generate on a run's inputs with a saved `prompt`, or a `template` to save as the next version.

    `judge` names a frozen judge. An evaluation's own judge is the default; with neither, nothing is judged.
    """
    if (prompt is None) == (template is None):
        raise SansoError(_("Give either a saved prompt version or a new template."))
    store = connect(tracking_uri)
    found = get_run(store, run)
    baseline = _generate.open_baseline(store, open_source(store, found), old_prompt)
    rows = _generate.table_inputs(Path(add), baseline) if isinstance(add, str | Path) else list(add)
    added = _generate.new_briefs(baseline, [*rows, *(dataset_inputs(store, dataset) if dataset else [])])
    recipe = baseline.recipe
    recipe = replace(
        recipe, model=model or recipe.model, parameters={**recipe.parameters, **(parameters or {})}
    )
    new = _generate.generation_prompt(store, prompt) if prompt else template or ""
    chosen = _freezing.judge_to_repeat(store, found, judge)
    return with_progress_bar(
        lambda progress: _generate.generate(
            store, baseline, new, recipe, chosen, added=added, both=both, message=message, progress=progress
        )
    )


def scorers(
    rubric: str | Path | Rubric,
    model: str | None = None,
    *,
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    tracking_uri: str | None = None,
) -> list[Any]:
    """Scorers for `mlflow.genai.evaluate` that send the dashboard's requests. `rubric` may be frozen."""
    store = connect(tracking_uri)
    chosen = choose_judge(store, rubric, model, inputs, parameters)
    return _notebooks.scorers_for(store, chosen, inputs is None and not isinstance(chosen, FrozenJudge))


def notebook_rubric(
    run: str, *, layers: Mapping[str, str] | None = None, tracking_uri: str | None = None
) -> Rubric:
    """A rubric from the instructions in a run that `make_judge` and `Guidelines` judged."""
    store = connect(tracking_uri)
    return _notebooks.rubric_from(_notebooks.read_notebook(store, get_run(store, run), layers))

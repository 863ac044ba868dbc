"""Having a model draft a rubric, and improve one. Both show their cost first, and write nothing."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from sanso.analysis.improvement import Improvement
from sanso.domain.drafted import Drafted
from sanso.domain.rubric import Rubric
from sanso.store import connect
from sanso.store.runs import get_run
from sanso.workflows.annotations import Annotations
from sanso.workflows.evaluation import require_repeats
from sanso.workflows.first_draft import Drafter, Material
from sanso.workflows.improving import Improver
from sanso.workflows.models import provider_for
from sanso.workflows.progress_bar import with_progress_bar
from sanso.workflows.rubrics import resolve_judge
from sanso.workflows.works import open_source


def draft(
    run: str,
    *,
    model: str | None = None,
    material: Material | None = None,
    goal: str = "",
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    attempt: int = 0,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> Drafted:
    """A first rubric, as `.rubric`. `.sources` has the comments or passages behind each criterion.

    Args:
        run: A run's id or URL.
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`. By default SANSO_MODEL.
        material: Draft from the run's `references` or its `feedback` alone. By default from both.
        goal: A sentence on what a good text does.
        inputs: The inputs that judges see. By default those chosen on the Runs page.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        attempt: Another number gives another draft. The same one is read from the cache.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    source, judge = resolve_judge(
        store, open_source(store, get_run(store, run)), Rubric(), model, inputs, parameters
    )
    provider = provider_for(judge, store)
    drafter = Drafter(
        Annotations(store, source.run, source.works),
        judge,
        provider,
        material=[material] if material else None,
        goal=goal,
        attempt=attempt,
    )
    return with_progress_bar(drafter.draft, max_cost, concurrency)


def improve(
    run: str,
    *,
    rubric: str | Path | Rubric,
    model: str | None = None,
    criterion: str | None = None,
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    repeats: int = 1,
    attempt: int = 0,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> Improvement:
    """Reword the rated criteria. `.rubric` has the accepted wordings, and `.criteria` what came of each.

    Args:
        run: A run's id or URL.
        rubric: A `Rubric`, a YAML file, a preset, a saved `NAME@VERSION`, or a frozen judge's name.
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`. By default SANSO_MODEL.
        criterion: Only this one. By default every rated criterion.
        inputs: The inputs that judges see. By default those chosen on the Runs page.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        repeats: How many times each verdict is asked for.
        attempt: Another number gives other wordings. The same one is read from the cache.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    require_repeats(repeats)
    store = connect(tracking_uri)
    source, judge = resolve_judge(
        store, open_source(store, get_run(store, run)), rubric, model, inputs, parameters
    )
    provider = provider_for(judge, store)
    annotations = Annotations(store, source.run, source.works)
    improver = Improver(annotations, judge, provider, criterion=criterion, repeats=repeats, attempt=attempt)
    return with_progress_bar(improver.improve, max_cost, concurrency)

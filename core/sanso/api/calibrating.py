"""Checking a judge against people's ratings, and against what reference works expect of it."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from sanso.base.errors import SansoError
from sanso.base.i18n import _, speaking
from sanso.domain.expectations import Expectation, ExpectationKind
from sanso.domain.links import EVERY_REQUIREMENT
from sanso.domain.rubric import Rubric
from sanso.files.export import write_file, write_table
from sanso.judging.plan import Plan
from sanso.store import Store, connect
from sanso.store.runs import get_run
from sanso.workflows import expectations as regression
from sanso.workflows import tables
from sanso.workflows.annotations import Annotations
from sanso.workflows.browsing import open_evaluation
from sanso.workflows.calibration import annotations_of
from sanso.workflows.choosing import Trial, choice_among
from sanso.workflows.input_checks import require_judgeable
from sanso.workflows.models import open_provider, provider_for
from sanso.workflows.progress_bar import with_progress_bar
from sanso.workflows.rubrics import resolve_judge, resolve_rubric
from sanso.workflows.scores import score_markdown
from sanso.workflows.works import Source, open_source


def import_ratings(
    file: str | Path,
    *,
    run: str,
    rubric: str | Path | Rubric | None = None,
    random_sample: bool = False,
    skip_unknown_works: bool = False,
    encoding: str | None = None,
    tracking_uri: str | None = None,
) -> tables.ImportedRatings:
    """People's ratings, from a table with `work_id`, `rater`, `criterion` and `score`. All or nothing.

    Args:
        file: CSV, TSV, Excel, JSON or JSON Lines.
        run: A run's id or URL.
        rubric: It gives the scales. By default the one that the run was last judged with.
        random_sample: The rated works were picked at random from this run, so they can stand for it.
        skip_unknown_works: Leave out rows about works that the run lacks, and do not refuse the file.
        encoding: The file's, such as `cp932`. By default it is detected.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store, source = _open(run, tracking_uri)
    scales = resolve_rubric(store, rubric) if rubric else None
    return with_progress_bar(
        lambda progress: tables.import_ratings(
            store,
            source,
            Path(file),
            progress,
            rubric=scales,
            random_sample=random_sample,
            skip_unknown=skip_unknown_works,
            encoding=encoding,
        )
    )


def import_scores(
    file: str | Path,
    *,
    run: str,
    rubric: str | Path | Rubric,
    model: str | None = None,
    skip_unknown_works: bool = False,
    encoding: str | None = None,
    tracking_uri: str | None = None,
) -> tables.ImportedScores:
    """Another tool's verdicts as an evaluation, from a table with `work_id`, `criterion` and `score`.

    Args:
        file: CSV, TSV, Excel, JSON or JSON Lines.
        run: A run's id or URL.
        rubric: A `Rubric`, a YAML file, a preset, a saved `NAME@VERSION`, or a frozen judge's name.
        model: Who gave the scores. By default the file's name.
        skip_unknown_works: Leave out rows about works that the run lacks, and do not refuse the file.
        encoding: The file's, such as `cp932`. By default it is detected.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store, source = _open(run, tracking_uri)
    chosen = resolve_rubric(store, rubric)
    return with_progress_bar(
        lambda progress: tables.import_scores(
            store, source, Path(file), chosen, model, skip_unknown_works, progress, encoding
        )
    )


def ratings(run: str, *, tracking_uri: str | None = None) -> pd.DataFrame:
    """One row per work, rater and criterion.

    Args:
        run: A run's id or URL.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store, source = _open(run, tracking_uri)
    return tables.rating_table(
        Annotations(store, source.run, source.works), tables.last_rubric(store, source.run)
    )


def agreement(
    evaluation: str,
    *others: str,
    try_models: Sequence[str] = (),
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> dict[str, Any]:
    """How well a judge agrees with people, as `sanso agreement --json` gives it. Other judges add `judges`.

    Args:
        evaluation: An evaluation's run id or URL.
        others: Evaluations of the same works, to set against it.
        try_models: Models to judge the rated works with, in place of the evaluation's own. Only these cost.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    first, *rest = (open_evaluation(store, run) for run in (evaluation, *others))
    annotations = annotations_of(store, first)
    calibration = annotations.calibration(first.results)
    found = calibration.to_data() | {"unused": dict(calibration.unused)}
    if not (rest or try_models):
        return found
    trials = [Trial(first, annotations, open_provider(model, store)) for model in try_models]
    with_progress_bar(
        lambda progress: [trial.preview.run(progress) for trial in trials], max_cost, concurrency
    )
    choice = choice_among([first, *rest], annotations, trials)
    return found | {"judges": choice.to_data(), "left_out": len(choice.left_out)}


def link(
    run: str,
    feedback: str,
    *,
    criterion: str | None = None,
    remove: bool = False,
    tracking_uri: str | None = None,
) -> None:
    """Count feedback that has a name of its own as ratings, in every evaluation of the run.

    Args:
        run: A run's id or URL.
        feedback: The name of the `HUMAN` feedback, such as `user_feedback`.
        criterion: What it is about. By default a thumb up means that every requirement passes.
        remove: Stop counting it.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store, source = _open(run, tracking_uri)
    target = None if remove else criterion or EVERY_REQUIREMENT
    Annotations(store, source.run, source.works).link({feedback: target})


def export_scores(evaluation: str, file: str | Path, *, tracking_uri: str | None = None) -> int:
    """Write a row for each verdict as .csv or .xlsx, or for each work as .md, and give the number of rows.

    Args:
        evaluation: An evaluation's run id or URL.
        file: The file to write. Its ending gives the format.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    found, path = open_evaluation(connect(tracking_uri), evaluation), Path(file)
    if path.suffix.lower() == ".md":
        with speaking(found.rubric.language):
            write_file(score_markdown(found), path)
        return len(found.works)
    table = tables.scores_for_export(found)
    write_table(table, path)
    return len(table)


def export_ratings(run: str, file: str | Path, *, tracking_uri: str | None = None) -> int:
    """Write a .csv or .xlsx file, and give the number of rows.

    Args:
        run: A run's id or URL.
        file: The file to write. Its ending gives the format.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    table = ratings(run, tracking_uri=tracking_uri)
    write_table(table, Path(file))
    return len(table)


def expect(
    run: str,
    work_id: str,
    kind: ExpectationKind,
    *,
    criterion: str = "",
    score: float | str | None = None,
    misjudgement: str = "",
    tracking_uri: str | None = None,
) -> None:
    """Give an expectation to a reference work of this run, or of one that is attached to it.

    Args:
        run: A run's id or URL.
        work_id: The reference's id.
        kind: `at_least`, `at_most`, `above_generated` or `never`.
        criterion: A quality criterion. By default the quality mean, or for `never` every rationale.
        score: The bound of `at_least` or `at_most`: a number, or one of the scale's labels.
        misjudgement: For `never`: what no rationale may do.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store, source = _open(run, tracking_uri)
    found = [work for work in source.works if work.reference and work.id == work_id]
    if len(found) != 1:
        raise SansoError(_("The run does not have exactly one reference work with the id {id}.", id=work_id))
    expectation = Expectation(found[0].key, kind, criterion.strip(), score, misjudgement.strip())
    Annotations(store, source.run_of(found[0]), found, copies=False).expect(
        expectation, tables.last_rubric(store, source.run)
    )


def check_references(
    run: str,
    *,
    rubric: str | Path | Rubric,
    model: str | None = None,
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    repeats: int = 1,
    concurrency: int | None = None,
    max_cost: float | None = None,
    tracking_uri: str | None = None,
) -> list[dict[str, Any]]:
    """Run the references' expectations. Each `status` is `pass`, `fail` or `unchecked`.

    Args:
        run: A run's id or URL.
        rubric: A `Rubric`, a YAML file, a preset, a saved `NAME@VERSION`, or a frozen judge's name.
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`. By default SANSO_MODEL.
        inputs: The inputs that judges see. By default those chosen on the Runs page.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        repeats: How many times each verdict is asked for.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store, source = _open(run, tracking_uri)
    source, judge = resolve_judge(store, source, rubric, model, inputs, parameters)
    references = {work.key: work for work in source.works if work.reference}
    expectations = Annotations(store, source.run, list(references.values()), copies=False).expectations
    provider = provider_for(judge, store)
    require_judgeable(Plan(judge, source.works, provider.identity), provider)
    outcomes = with_progress_bar(
        lambda progress: regression.check_references(
            expectations, source.works, judge, provider, progress, repeats
        ),
        max_cost,
        concurrency,
    )
    return [
        {
            "work_id": references[outcome.expectation.work].id,
            "expectation": outcome.expectation.describe(judge.rubric),
            "status": outcome.status,
            "detail": outcome.detail,
            "quotes": [{"criterion": name, "quote": quote} for name, quote in outcome.quotes],
        }
        for outcome in outcomes
    ]


def _open(run: str, tracking_uri: str | None) -> tuple[Store, Source]:
    store = connect(tracking_uri)
    return store, open_source(store, get_run(store, run))

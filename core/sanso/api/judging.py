"""Importing works, judging them and reading the scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from sanso.analysis.thresholds import BelowThreshold
from sanso.domain.rubric import Rubric
from sanso.domain.runs import Run
from sanso.domain.works import Work
from sanso.files.works import Reading, read_works
from sanso.store import connect
from sanso.store.runs import get_run
from sanso.workflows import works as _works
from sanso.workflows.browsing import open_evaluation
from sanso.workflows.evaluation import Evaluated, evaluate
from sanso.workflows.progress_bar import with_progress_bar
from sanso.workflows.rubrics import resolve_judge
from sanso.workflows.scores import score_table
from sanso.workflows.thresholds import check_thresholds


def import_works(
    works: str | Path | Sequence[Work],
    *,
    experiment: str,
    name: str,
    reference: bool = False,
    attach_to: str | None = None,
    strip_ruby: bool = False,
    text: str | None = None,
    id: str | None = None,
    encoding: str | None = None,
    tracking_uri: str | None = None,
) -> Run:
    """Save a table, a folder of texts or a list of `Work` as a new run.

    Args:
        works: A table, a text file, a folder of texts, or the works themselves.
        experiment: The experiment's name. It is created if need be.
        name: The new run's name.
        reference: They are reference works.
        attach_to: The run that these references are to be judged and plotted with.
        strip_ruby: Remove Japanese ruby markup.
        text: The table's field that holds the text, such as `output` or `choices.0.text`.
        id: The field that holds each work's id.
        encoding: The file's, such as `cp932`. By default it is detected.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    found = (
        read_works(Path(works), Reading(text=text, id=id, encoding=encoding))
        if isinstance(works, str | Path)
        else works
    )
    store = connect(tracking_uri)
    return with_progress_bar(
        lambda progress: _works.import_works(
            store,
            found,
            experiment,
            name,
            reference=reference,
            without_ruby=strip_ruby,
            attach_to=attach_to,
            progress=progress,
        )
    )


def judge(
    run: str,
    *,
    rubric: str | Path | Rubric,
    model: str | None = None,
    inputs: Sequence[str] | None = None,
    parameters: Mapping[str, Any] | None = None,
    references: Sequence[str] = (),
    repeats: int = 1,
    concurrency: int | None = None,
    max_cost: float | None = None,
    name: str | None = None,
    tracking_uri: str | None = None,
) -> Evaluated:
    """Judge copies of a run's works, and save them as a new run. A second call pays for nothing twice.

    Args:
        run: A run's id or URL.
        rubric: A `Rubric`, a YAML file, a preset, a saved `NAME@VERSION`, or a frozen judge's name.
        model: `gateway:/ENDPOINT`, `openai:/MODEL` or `local:/ID`. By default SANSO_MODEL.
        inputs: The inputs that judges see. By default those chosen on the Runs page.
        parameters: The model's parameters, such as `{"temperature": 0}`.
        references: Runs of more reference works, for this evaluation only.
        repeats: How many times each verdict is asked for.
        concurrency: The most calls in flight. By default 128, or fewer if the provider needs that.
        max_cost: US dollars at which to stop and raise. By default the saved cap.
        name: The new run's name.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    store = connect(tracking_uri)
    source = _works.open_source(store, get_run(store, run), references)
    source, the_judge = resolve_judge(store, source, rubric, model, inputs, parameters)
    return with_progress_bar(
        lambda progress: evaluate(store, source, the_judge, repeats=repeats, name=name, progress=progress),
        max_cost,
        concurrency,
    )


def scores(
    evaluation: str, *, at_least: Mapping[str, float | str] | None = None, tracking_uri: str | None = None
) -> pd.DataFrame:
    """One row per work, criterion and repeat.

    Args:
        evaluation: An evaluation's run id or URL.
        at_least: The least mean or pass rate, by criterion, `quality` or `requirement`. It raises if one is
            missed, or if any of its verdicts is undecided.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    found = open_evaluation(connect(tracking_uri), evaluation)
    if missed := [str(each) for each in check_thresholds(found, at_least or {}) if not each.is_met]:
        raise BelowThreshold(" ".join(missed))
    return score_table(found)

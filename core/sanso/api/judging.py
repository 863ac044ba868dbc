"""Importing works, judging them and reading the scores."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from sanso.domain.rubric import Rubric
from sanso.domain.runs import Run
from sanso.domain.works import Work
from sanso.files.works import read_works
from sanso.store import connect
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import get_run
from sanso.workflows import works as _works
from sanso.workflows.evaluation import Evaluated, evaluate
from sanso.workflows.progress_bar import with_progress_bar
from sanso.workflows.rubrics import resolve_judge
from sanso.workflows.scores import score_table


def import_works(
    works: str | Path | Sequence[Work],
    *,
    experiment: str,
    name: str,
    reference: bool = False,
    attach_to: str | None = None,
    strip_ruby: bool = False,
    tracking_uri: str | None = None,
) -> Run:
    """Save a table, a folder of texts or a list of `Work` as a new run."""
    found = read_works(Path(works)) if isinstance(works, str | Path) else works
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
    """Judge copies of a run's works, and save them as a new run.

    At `max_cost` dollars, or else the saved cap, it raises. Calling it again goes on from there.
    """
    store = connect(tracking_uri)
    source = _works.open_source(store, get_run(store, run), references)
    source, the_judge = resolve_judge(store, source, rubric, model, inputs, parameters)
    return with_progress_bar(
        lambda progress: evaluate(
            store, source, the_judge, repeats=repeats, concurrency=concurrency, name=name, progress=progress
        ),
        max_cost,
    )


def scores(evaluation: str, *, tracking_uri: str | None = None) -> pd.DataFrame:
    """One row per work, criterion and repeat."""
    store = connect(tracking_uri)
    return score_table(read_evaluation(store, get_run(store, evaluation)))

"""An evaluation's verdicts as a plain table, and its scores as Markdown."""

import pandas as pd

from sanso.domain.evaluation import Evaluation
from sanso.views.scores.markdown import score_tables

COLUMNS = [
    "work_id",
    "reference",
    "layer",
    "criterion",
    "repeat",
    "status",
    "value",
    "rationale",
    "evidence",
    "scale",
]


def score_table(evaluation: Evaluation) -> pd.DataFrame:
    verdicts, works = evaluation.verdicts, evaluation.results.by_key
    scales = {name: scale.to_data() for name, scale in evaluation.rubric.scales.items()}
    return verdicts.assign(
        work_id=[works[key].id for key in verdicts["work"]],
        reference=[works[key].reference for key in verdicts["work"]],
        scale=verdicts["criterion"].map(lambda name: scales.get(name)),
        evidence=verdicts["evidence"].map(list),
    )[COLUMNS]


def score_markdown(evaluation: Evaluation) -> bytes:
    """In the current language."""
    evaluation.require_placed()
    return score_tables(evaluation.in_current_language()).encode(errors="replace")

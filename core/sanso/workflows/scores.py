"""An evaluation's verdicts as a plain table."""

import pandas as pd

from sanso.domain.evaluation import Evaluation

COLUMNS = ["work_id", "reference", "layer", "criterion", "repeat", "status", "value", "rationale", "evidence"]


def score_table(evaluation: Evaluation) -> pd.DataFrame:
    verdicts, works = evaluation.verdicts, evaluation.results.by_key
    return verdicts.assign(
        work_id=[works[key].id for key in verdicts["work"]],
        reference=[works[key].reference for key in verdicts["work"]],
        evidence=verdicts["evidence"].map(list),
    )[COLUMNS]

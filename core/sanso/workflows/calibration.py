"""How well an evaluation's judge agrees with people."""

from typing import Any

from sanso.domain.evaluation import Evaluation
from sanso.store import Store
from sanso.workflows.annotations import Annotations


def annotations_of(store: Store, evaluation: Evaluation) -> Annotations:
    return Annotations(store, evaluation.run, evaluation.works)


def calibration_of(
    store: Store, evaluation: Evaluation, annotations: Annotations | None = None
) -> dict[str, Any] | None:
    """The agreement at this moment as plain data, or None if no judged work has a rating.

    - `format`, and how many `works`, `raters` and `ratings` the figures are over.
    - `criteria`: for each rated criterion, `layer`, `n` (works), `exact` and `within_one` (shares of 1),
      `bias` (judge minus people), `kappa`, `kendall`, `spearman` and `rater_alpha`. An undefined one is None,
      with its reason under `undefined`. `intervals` has 95% `[low, high]` by statistic, where there is one.
      `reworded` counts ratings given under another wording. Yes/No adds `false_passes` and `false_fails`.
      `ties` and `undecided` count rated works that are left out. `people` is their estimated figure for the
      whole run (`value`, `low`, `high`, `n`, `works`, `judge`), or None without a random sample.
    - `held_out`: the same for each criterion, without `people`, on held-out works. May be empty.
    - `tuned_on`: how many of the works a model read to write the rubric.
    - `audits`: for each criterion, the count of each of `ratings.findings()` under this rubric version.
    """
    calibration = (annotations or annotations_of(store, evaluation)).calibration(evaluation.results)
    return calibration.to_data() if calibration.works else None

"""Holding an evaluation to thresholds, as a check in CI does."""

from collections.abc import Mapping

from sanso.analysis.thresholds import Threshold, check_threshold
from sanso.domain.evaluation import Evaluation


def check_thresholds(evaluation: Evaluation, at_least: Mapping[str, object]) -> list[Threshold]:
    if at_least:
        evaluation.require_placed()
    missing = evaluation.unusable + evaluation.no_text
    return [check_threshold(evaluation.results, name, least, missing) for name, least in at_least.items()]

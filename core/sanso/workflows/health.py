"""A stored evaluation's health, probes and model checks, from what a user names."""

from collections.abc import Mapping
from typing import Any

from sanso.analysis.health import Health, examine
from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge
from sanso.llm.batch import Batch
from sanso.store import Store
from sanso.workflows.model_checks import ModelChecking
from sanso.workflows.models import Provider, provider_for
from sanso.workflows.probes import Probing

__all__ = ["Batch", "health_of", "plan_model_checks", "plan_probes"]


def health_of(evaluation: Evaluation) -> Health:
    if evaluation.unplaced:
        raise SansoError(_("Choose a layer for each criterion on the Scores page first."))
    return examine(evaluation.results)


def plan_probes(
    store: Store, evaluation: Evaluation, model: str | None, parameters: Mapping[str, Any] | None, works: int
) -> Probing:
    """It calls no model."""
    return Probing(evaluation, *_model(store, evaluation, model, parameters), works)


def plan_model_checks(
    store: Store, evaluation: Evaluation, model: str | None, parameters: Mapping[str, Any] | None, works: int
) -> ModelChecking:
    """It calls no model."""
    return ModelChecking(evaluation, *_model(store, evaluation, model, parameters), works)


def _model(
    store: Store, evaluation: Evaluation, model: str | None, parameters: Mapping[str, Any] | None
) -> tuple[Provider, Mapping[str, Any]]:
    """By default the model and parameters that made the evaluation."""
    own = evaluation.judge.model if evaluation.origin == "judged" else None
    if not (model := model or own or settings.default_model()):
        raise SansoError(_("Name a model, or set SANSO_MODEL."))
    if not parameters:
        parameters = evaluation.judge.parameters if model == own else {}
    judge = Judge(evaluation.rubric, model, identity=evaluation.judge.identity if model == own else None)
    return provider_for(judge, store), parameters

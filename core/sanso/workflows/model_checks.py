"""Having a model read the rubric, works and rationales. Like a preview, it reaches the cache and no run."""

from collections.abc import Mapping
from typing import Any

from sanso.analysis.health import Health
from sanso.analysis.health.meaning import ModelChecks
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.llm.batch import Batch
from sanso.llm.providers import Provider

WORKS = 50


class ModelChecking:
    def __init__(
        self, evaluation: Evaluation, provider: Provider, parameters: Mapping[str, Any], count: int = WORKS
    ) -> None:
        if count < 1:
            raise SansoError(_("Check at least one work."))
        self.checks = ModelChecks(evaluation.results, count, provider.identity, parameters)
        self.batch = Batch(provider, self.checks.requests)

    def health(self) -> Health:
        """What the replies so far show."""
        return self.checks.health(self.batch.known())

"""Judging altered copies of a few works. Like any preview, it reaches the cache and no run."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from sanso.analysis import probing
from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.works import counted
from sanso.judging.probes import probed_criteria, probes
from sanso.judging.variants import varied_plan
from sanso.llm.providers import Provider
from sanso.workflows.preview import Preview

WORKS = 3
FEWEST_CALLS = 9
"""For each probe and criterion, over all works. Fewer would often miss an effect of one point."""
EXTRA_CALLS = 2
"""For each original, which every probe is measured against."""


class Probing(Preview):
    """An evaluation's rubric under the provider's model. The originals are judged by that model too."""

    def __init__(
        self, evaluation: Evaluation, provider: Provider, parameters: Mapping[str, Any], count: int = WORKS
    ) -> None:
        self.names = probed_criteria(evaluation.rubric)
        if evaluation.origin == "notebook":
            raise SansoError(_("Probes need the rubric's wording. Evaluate this run with Sanso first."))
        if count < 1:
            raise SansoError(_("Probe at least one work."))
        # In a fixed order, so a larger count keeps the works already paid for.
        written = (work for work in counted(evaluation.works) if work.text.strip())
        self.originals = sorted(written, key=lambda work: digest(work.text))[:count]
        if not (self.names and self.originals):
            raise SansoError(_("Probes need a work with text, and a requirement or quality criterion."))
        altered = {
            (probe.name, work.key): replace(work, id=f"{probe.name} {work.key}", trace_id="", text=text)
            for probe in probes()
            for work in self.originals
            if (text := probe.alter(work.text)) != work.text
        }
        self.copies: dict[str, dict[str, str]] = {probe.name: {} for probe in probes()}
        for (name, key), copy in altered.items():
            self.copies[name][key] = copy.key
        works = [*self.originals, *altered.values()]
        calls = math.ceil(FEWEST_CALLS / len(self.originals))
        only = {
            (work.key, name): range(calls + EXTRA_CALLS if work in self.originals else calls)
            for work in works
            for name in self.names
        }
        judge = replace(evaluation.judge, model=provider.model, parameters=parameters, identity=None)
        super().__init__(judge, works, provider, only={})
        self.plan = varied_plan(judge, works, provider.identity, only)
        self.requests = self.plan.requests

    def measured(self) -> tuple[pd.DataFrame, dict[str, probing.Conclusion]]:
        """Each probe's effect on each criterion, and what that says of the judge."""
        effects = probing.effects(self.results, self.copies)
        return effects, probing.conclusions(self.results, self.copies, effects)

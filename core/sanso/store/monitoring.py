"""Criteria as MLflow's own judges, the only kind that its monitoring can run."""

import json
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.judge import Judge
from sanso.store import private
from sanso.store.connection import Store, reads, writes

_DESCRIPTION = "Published by Sanso from the frozen judge "


class MlflowJudge:
    """One criterion, in MLflow's prompt."""

    def __init__(self, judge: Judge, criterion: str, instructions: str) -> None:
        from mlflow.genai.judges import make_judge

        self.name = criterion
        self._judge = make_judge(
            criterion,
            instructions,
            judge.model,
            _DESCRIPTION + judge.frozen_as,
            Literal[judge.rubric.scales[criterion].values],
            dict(judge.parameters) or None,
            generate_rationale_first=True,
        )

    def to_data(self) -> dict[str, Any]:
        return dict(self._judge.model_dump())

    def prompt(self, inputs: Any, outputs: Any) -> tuple[str, str, dict[str, Any]]:
        """The system message, the user message and the reply's schema, as monitoring would send them."""
        return private.judge_prompt(self._judge, inputs, outputs)


@writes
def register(store: Store, experiment_id: str, judges: Sequence[MlflowJudge]) -> list[str]:
    """Gives the names that held another judge, and so have a new version. An unchanged judge gets none."""
    changed = changes(store, experiment_id, judges)
    for judge in (judge for judge in judges if judge.name in changed):
        private.register_scorer(store, experiment_id, judge.name, json.dumps(judge.to_data()))
    return [name for name, replaces in changed.items() if replaces]


@reads
def changes(store: Store, experiment_id: str, judges: Sequence[MlflowJudge]) -> dict[str, bool]:
    """For each judge that is not registered as it is, whether it would replace an earlier one."""
    stored = {
        name: json.loads(text) for name, text in private.registered_scorers(store, experiment_id).items()
    }
    wanted = {judge.name: judge.to_data() for judge in judges}
    for name in wanted.keys() & stored.keys():
        # A new version would take over whatever monitoring the other scorer does.
        if not (stored[name].get("description") or "").startswith(_DESCRIPTION):
            raise SansoError(
                _(
                    "The experiment has a scorer of its own named {name}. Delete or rename it in MLflow.",
                    name=name,
                )
            )
    return {name: name in stored for name, data in wanted.items() if not _same(stored.get(name, {}), data)}


@reads
def recorded_fields(store: Store, trace_id: str) -> tuple[Any, Any]:
    """A trace's inputs and outputs, as monitoring gives them to a judge."""
    return private.judged_fields(private.whole_trace(store, trace_id))


def _same(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> bool:
    return all(stored.get(key) == wanted[key] for key in ("description", "instructions_judge_pydantic_data"))

"""A judge's criteria in the form that `mlflow.genai.evaluate` takes."""

import json
from collections.abc import Callable
from typing import Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work
from sanso.store import shapes
from sanso.store.assessments import SOURCE_RUN, VALUES, to_assessment
from sanso.store.traces import CORRECTIONS_TAG


def make_scorer(name: str, model: str | None, instructions: str, judge: Callable[[Work], Verdict]) -> Any:
    """`model` is None for a code check. `instructions` go where MLflow's own judges keep theirs."""
    from mlflow.genai.scorers import scorer

    def score(inputs: Any = None, outputs: Any = None, trace: Any = None) -> Any:
        verdict = judge(_work(inputs, outputs, trace))
        if verdict.status == "skipped":
            return None
        feedback = to_assessment(verdict, "", model)
        metadata = {key: value for key, value in (feedback.metadata or {}).items() if key != SOURCE_RUN}
        if verdict.scale:  # a notebook's run holds no rubric
            metadata[VALUES] = json.dumps(verdict.scale.to_data(), ensure_ascii=False)
        feedback.metadata = metadata | ({"guideline": instructions} if instructions else {})
        return feedback

    return scorer(score, name=name, description=instructions or None)


def _work(inputs: Any, outputs: Any, trace: Any) -> Work:
    text = shapes.text_of(outputs)
    if text is None:
        raise SansoError(_("Sanso cannot tell where the text is in this output. Return it as a string."))
    metadata, tags = (trace.info.trace_metadata, trace.info.tags) if trace else ({}, {})
    return Work(
        "",
        text,
        dict(inputs or {}) if "sanso.format" in metadata else shapes.inputs_of(inputs, outputs),
        reference="sanso.reference" in metadata,
        trace_id=metadata.get("sanso.original", trace.info.trace_id if trace else ""),
        corrections=json.loads(tags.get(CORRECTIONS_TAG, "{}")),
    )

"""Verdicts as MLflow assessments, and back."""

import json
from dataclasses import asdict
from typing import Any

from mlflow.entities import AssessmentError, AssessmentSource, Feedback

from sanso.base.i18n import _
from sanso.domain.rubric import Layer
from sanso.domain.scale import Scale
from sanso.domain.usage import Usage
from sanso.domain.verdicts import Verdict
from sanso.store.records import Assessment, Record

SOURCE_RUN = "mlflow.assessment.sourceRunId"
LAYER, VALUES = "sanso.layer", "sanso.values"


def to_assessment(verdict: Verdict, run_id: str, model: str | None) -> Feedback:
    """`model` is None for a code check."""
    metadata = {SOURCE_RUN: run_id, LAYER: str(verdict.layer)}
    details = {
        "repeat": verdict.repeat,
        "evidence": list(verdict.evidence),
        "usage": asdict(verdict.usage) if verdict.usage != Usage() else None,
        "reply": verdict.note,
    }
    metadata |= {
        f"sanso.{key}": json.dumps(value, ensure_ascii=False) for key, value in details.items() if value
    }
    failed = verdict.status == "error"
    return Feedback(
        name=verdict.criterion,
        value=verdict.value,
        error=AssessmentError("JUDGE_ERROR", verdict.rationale) if failed else None,
        rationale=None if failed else verdict.rationale or None,
        source=AssessmentSource("LLM_JUDGE", model[:250]) if model else AssessmentSource("CODE", "sanso"),
        metadata=metadata,
    )


def judge_assessments(info: Record, run_id: str) -> list[tuple[Assessment, str]]:
    """What this run's judges said about a trace, each with a note on any override.

    A trace can also hold other runs' verdicts and people's ratings under the same names. A person's
    override is a rating, so the judge's own value stands; any other override replaces it.
    """
    feedback = sorted((a for a in info.assessments if a.kind == "feedback"), key=lambda a: a.create_time_ms)
    overriding = {a.overrides: a for a in feedback if a.overrides}
    found = []
    for original in feedback:
        if original.is_human or original.overrides or original.metadata.get(SOURCE_RUN, run_id) != run_id:
            continue
        standing = latest = original
        while latest.assessment_id in overriding:
            latest = overriding[latest.assessment_id]
            standing = standing if latest.is_human else latest
        if not latest.valid:
            continue
        note = (
            "" if latest is standing else _("A person changed this to {value} in MLflow.", value=latest.value)
        )
        found.append((standing, note))
    return found


def to_verdict(
    assessment: Assessment, note: str, work: str, layer: Layer | None, scale: Scale | None
) -> Verdict:
    """Without a scale, the value is kept as it is."""

    def detail(key: str, default: Any) -> Any:
        return json.loads(assessment.metadata[key]) if key in assessment.metadata else default

    raw = assessment.value
    failed = Verdict(work, layer, assessment.name, detail("sanso.repeat", 0), "error", scale=scale)
    if assessment.error is not None or raw is None:
        cause = assessment.error or _("The judge gave no value.")
        return failed._replace(rationale=cause, note=note or detail("sanso.reply", ""))
    value = scale.read(raw, fractional=True) if scale else raw
    if value is None:
        cause = _("The score {score} is not on the scale.", score=raw)
        return failed._replace(rationale=cause, note=assessment.rationale)
    return failed._replace(
        status="ok",
        value=value,
        rationale=assessment.rationale,
        evidence=tuple(detail("sanso.evidence", ())),
        usage=Usage(**detail("sanso.usage", {})),
        note=note,
    )

"""Ratings, audits and expectations as `HUMAN` assessments, and back."""

import json
from typing import Any, TypeAlias

from mlflow import entities

from sanso.base.formats import FORMAT, require_readable
from sanso.domain.expectations import Expectation
from sanso.domain.ratings import RATE_ORDER, Audit, Rating, ends_of, wording_of
from sanso.domain.rubric import Rubric
from sanso.domain.scale import ONE_TO_FIVE
from sanso.store.records import Assessment

Annotation: TypeAlias = Rating | Audit | Expectation
IMPORT = "sanso.import"
"""On an imported rating: `RUN/BATCH`, which tells where to see whether that import finished."""
_AUDIT, _EXPECTATION = "audit: ", "sanso expectation"


def to_assessment(said: Annotation, batch: str = "") -> Any:
    metadata = {"sanso.format": str(FORMAT), IMPORT: batch}
    if isinstance(said, Expectation):
        value = {
            key: value
            for key, value in said._asdict().items()
            if value not in ("", None) and key not in ("work", "id")
        }
        source = entities.AssessmentSource("HUMAN", "sanso")
        return entities.Expectation(_EXPECTATION, value, source, said.work, {"sanso.format": str(FORMAT)})
    if isinstance(said, Audit):
        content: dict[str, Any] = {"name": _AUDIT + said.criterion, "value": said.finding}
        metadata |= {"sanso.audit_of": said.rubric, "sanso.rationale": said.rationale}
    else:
        content = {"name": said.criterion, "value": said.value, "rationale": said.note or None}
        formerly = json.dumps(said.formerly) if said.formerly else ""
        metadata |= {"sanso.wording": said.wording, "sanso.formerly": formerly, "sanso.sample": said.sample}
        metadata["sanso.ends"] = json.dumps(said.ends) if said.ends else ""
    return entities.Feedback(
        **content,
        source=entities.AssessmentSource("HUMAN", said.rater),
        trace_id=said.work,
        metadata={key: value for key, value in metadata.items() if value},
        create_time_ms=said.time,
        last_update_time_ms=said.time,
    )


def from_assessment(assessment: Assessment, work: str, judged_by: Rubric | None = None) -> Annotation | None:
    """None for anything else on a trace. `judged_by` is the rubric of the evaluation that holds it."""
    if not (assessment.is_human and assessment.valid):
        return None
    metadata, name = assessment.metadata, assessment.name
    require_readable(metadata.get("sanso.format"), name)
    if name == _EXPECTATION and assessment.kind == "expectation":
        return Expectation(work, **assessment.value, id=assessment.assessment_id)
    if assessment.kind != "feedback" or assessment.value is None:
        return None
    rater, value = assessment.source_id or "default", assessment.value
    time = assessment.last_update_time_ms
    if rubric := metadata.get("sanso.audit_of"):
        rationale = metadata.get("sanso.rationale", "")
        return Audit(work, rater, name.removeprefix(_AUDIT), str(value), rubric, rationale, time)
    wording, formerly = metadata.get("sanso.wording", ""), json.loads(metadata.get("sanso.formerly", "[]"))
    ends = json.loads(metadata.get("sanso.ends", "[]"))
    if metadata.get("sanso.format") == "1" and not isinstance(value, str):
        ends = ends_of(ONE_TO_FIVE)  # its only range
    if judged_by and name in judged_by.criteria and not wording:
        ends = ends_of(judged_by.scales[name])
        wording, formerly = wording_of(judged_by, name), judged_by.lineage(name)[:-1]
    return Rating(
        work,
        rater,
        name,
        value if isinstance(value, int | float | str) else json.dumps(value),
        assessment.rationale,
        wording,
        tuple(formerly),
        time,
        # Only Rate records a wording, and it did so before it recorded a sample.
        metadata.get("sanso.sample") or (RATE_ORDER if "sanso.wording" in metadata else ""),
        tuple(ends),
    )

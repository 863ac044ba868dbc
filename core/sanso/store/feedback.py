"""What was said about a trace outside Sanso: feedback, and what its answer was expected to be."""

from collections.abc import Iterable, Iterator
from typing import Any

from sanso.domain.works import Feedback, as_text
from sanso.store.assessments import SOURCE_RUN
from sanso.store.records import Assessment


def feedback_on(assessments: Iterable[Assessment]) -> list[Feedback]:
    """Without the verdicts of evaluations, which Scores shows."""
    return [
        Feedback(said.name, _shown(said.value), said.rationale, said.source_id)
        for said in _of_others(assessments, "feedback")
        if said.is_human or not (SOURCE_RUN in said.metadata or "sanso.layer" in said.metadata)
    ]


def expectations_on(assessments: Iterable[Assessment]) -> dict[str, Any]:
    """The latest under each name."""
    return {said.name: said.value for said in _of_others(assessments, "expectation")}


def _of_others(assessments: Iterable[Assessment], kind: str) -> Iterator[Assessment]:
    found = (said for said in assessments if said.kind == kind and "sanso.format" not in said.metadata)
    for said in sorted(found, key=lambda said: said.last_update_time_ms):
        if said.valid and said.value is not None:
            yield said


def _shown(value: Any) -> str:
    """A server gives every number back as a float."""
    return as_text(int(value) if isinstance(value, float) and value.is_integer() else value)

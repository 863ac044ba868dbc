"""What Sanso reads of a trace, under MLflow's names."""

from typing import Any, NamedTuple


class Assessment(NamedTuple):
    assessment_id: str
    name: str
    kind: str
    """`feedback`, `expectation` or `issue`."""
    value: Any
    error: str | None
    """None if it did not fail. A failure's message may be empty."""
    rationale: str
    source_type: str
    source_id: str
    metadata: dict[str, str]
    overrides: str | None
    valid: bool
    create_time_ms: int
    last_update_time_ms: int

    @property
    def is_human(self) -> bool:
        return self.source_type == "HUMAN"


class Record(NamedTuple):
    """A trace without its spans."""

    trace_id: str
    state: str
    request_preview: str
    tags: dict[str, str]
    trace_metadata: dict[str, str]
    assessments: list[Assessment]

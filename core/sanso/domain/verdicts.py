"""A verdict: what a judge said about one work on one criterion."""

from collections.abc import Iterable
from typing import Literal, NamedTuple, TypeAlias

import pandas as pd

from sanso.domain.rubric import Layer, scale_of
from sanso.domain.scale import Scale, Value
from sanso.domain.usage import Usage

Status: TypeAlias = Literal["ok", "error", "skipped"]
SCALE = (1, 2, 3, 4, 5)


class Verdict(NamedTuple):
    work: str
    """The work's key."""
    layer: Layer | None
    """None for a notebook's criterion that nobody has placed in a layer."""
    criterion: str
    repeat: int
    status: Status
    value: Value | None = None
    """On its scale. None unless the status is ok."""
    rationale: str = ""
    """The judge's reasons, or why there is no value."""
    evidence: tuple[str, ...] = ()
    usage: Usage = Usage()
    note: str = ""
    """The raw reply behind an error, or what a person changed in MLflow."""
    scale: Scale | None = None
    """None for the layer's usual one."""
    is_part: bool = False
    """One of several that a notebook's judge gave at once, such as one for each chunk. They are no noise."""


def to_frame(verdicts: Iterable[Verdict]) -> pd.DataFrame:
    """One row per verdict, plus `score`: the value as a number (Yes is 1, No is 0), NaN unless ok."""
    rows = list(verdicts)
    frame = pd.DataFrame(rows, columns=list(Verdict._fields), dtype=object).astype({"repeat": int})
    frame["score"] = pd.Series([score_of(verdict) for verdict in rows], dtype=float)
    return frame


def score_of(verdict: Verdict) -> float | None:
    if verdict.status != "ok" or verdict.layer is None or verdict.value is None:
        return None
    return (verdict.scale or scale_of(verdict.layer)).score(verdict.value)

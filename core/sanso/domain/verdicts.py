"""A verdict: what a judge said about one work on one criterion."""

import unicodedata
from collections.abc import Iterable
from typing import Any, Literal, NamedTuple, TypeAlias

import pandas as pd

from sanso.domain.rubric import Layer
from sanso.domain.usage import Usage

Status: TypeAlias = Literal["ok", "error", "skipped"]
Value: TypeAlias = int | float | str
SCALE = (1, 2, 3, 4, 5)
_YES_NO = {"yes": "yes", "true": "yes", "はい": "yes", "no": "no", "false": "no", "いいえ": "no"}


class Verdict(NamedTuple):
    work: str
    """The work's key."""
    layer: Layer | None
    """None for a notebook's criterion that nobody has placed in a layer."""
    criterion: str
    repeat: int
    status: Status
    value: Value | None = None
    """ "yes" or "no" for a requirement, else 1–5. None unless the status is ok."""
    rationale: str = ""
    """The judge's reasons, or why there is no value."""
    evidence: tuple[str, ...] = ()
    usage: Usage = Usage()
    note: str = ""
    """The raw reply behind an error, or what a person changed in MLflow."""


def read_value(raw: Any, layer: Layer, *, fractional: bool = False) -> Value | None:
    """The value on the layer's scale that `raw` plainly is (`4`, `4.0`, `"４"`, `True`), or None."""
    text = unicodedata.normalize("NFKC", str(raw)).strip().lower()
    if layer == "requirement":
        return _YES_NO.get(text)
    if not text.replace(".", "", 1).isdecimal():
        return None
    number = float(text)
    if number in SCALE:
        return int(number)
    return number if fractional and SCALE[0] < number < SCALE[-1] else None


def to_frame(verdicts: Iterable[Verdict]) -> pd.DataFrame:
    """One row per verdict, plus `score`: the value as a number (Yes is 1, No is 0), NaN unless ok."""
    rows = list(verdicts)
    frame = pd.DataFrame(rows, columns=list(Verdict._fields), dtype=object).astype({"repeat": int})
    frame["score"] = pd.Series([score_of(verdict) for verdict in rows], dtype=float)
    return frame


def score_of(verdict: Verdict) -> float | None:
    if verdict.status != "ok" or verdict.layer is None or verdict.value is None:
        return None
    return float(verdict.value == "yes") if verdict.layer == "requirement" else float(verdict.value)

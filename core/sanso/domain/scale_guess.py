"""Telling a scale from what a notebook's judge said, or from what a person typed.

Each gives the scale as a rubric's `values` has it: a mapping for a range, or a list of labels.
"""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.scale import MOST_LABELS, YES_NO, Labels, Range, as_number
from sanso.domain.works import loose

Values: TypeAlias = dict[str, Any] | list[str]

YES_OR_NO = ["no", "yes"]
_USUAL_RANGES = (0, 1), (1, 5), (0, 5), (1, 10), (0, 10), (0, 100), (-1, 1)
_WORST_TO_BEST = [
    words.split()
    for words in (
        "terrible very_poor very_bad poor bad fair average ok okay acceptable good very_good great excellent",
        "none very_low low medium moderate high very_high",
        "no fail incorrect wrong partial partly partially partially_correct correct pass yes",
        "不可 悪い 可 普通 良 良い 優",
        "低 低い 中 高 高い",
    )
]
_NUMBER, _TO = r"(-?\d+(?:\.\d+)?)", r"\s*(?:to|-|–|~|〜|から)\s*"
_TYPED_RANGE = re.compile(rf"{_NUMBER}{_TO}{_NUMBER}(?:,?\s*step\s*{_NUMBER})?")
# Also `between 1 and 10`, and `1 (worst) to 10`.
_NAMED_RANGE = re.compile(
    rf"(?<![\d.])([01])(?:\.0)?点?(?:\s*\([^()]{{0,40}}\))?(?:{_TO}|\s+and\s+)(100|10|[13-7])(?:\.0)?(?!\.?\d)"
)


def guess(
    said: Sequence[Any], instructions: str = "", schema: Mapping[str, Any] | None = None
) -> Values | None:
    """From the JSON `schema` that the judge declared, else from all that it `said` and its instructions.

    None if they are no scale, such as free text, or a single label.
    """
    schema = next(iter((schema or {}).get("anyOf", ())), schema or {})  # the rest allows null
    values = schema.get("enum") or said
    numbers = [number for raw in values if (number := as_number(raw)) is not None]
    if schema.get("type") == "boolean" or (values and all(map(YES_NO.read, values))):
        return YES_OR_NO
    if "enum" in schema and len(numbers) == len(values) > 1:
        return _through(sorted(set(numbers)))
    if 2 * len(numbers) > len(values):  # a stray `N/A` is an error, and no label
        found = _range_around(min(numbers), max(numbers), instructions)
        if schema.get("type") == "integer" and found.get("step", 1) < 1:
            del found["step"]
        return found
    if not all(isinstance(raw, str) and raw.strip() and len(raw) <= 40 and "\n" not in raw for raw in values):
        return None
    labels = list({loose(raw): raw.strip() for raw in values}.values())
    if not 2 <= len(labels) <= MOST_LABELS:
        return None
    return in_known_order(labels) or (labels if "enum" in schema else sorted(labels))


def in_known_order(labels: Sequence[str]) -> list[str] | None:
    """From worst to best, if they are words such as `poor` and `good`."""
    order = next((words for words in _WORST_TO_BEST if set(map(loose, labels)) <= set(words)), None)
    return sorted(labels, key=lambda label: order.index(loose(label))) if order else None


def named_range(instructions: str, low: float, high: float) -> dict[str, Any] | None:
    """The widest range that the instructions name, such as `from 1 to 10`, if it holds both numbers."""
    named = _NAMED_RANGE.findall(unicodedata.normalize("NFKC", instructions))
    fitting = [(int(a), int(b)) for a, b in named if int(a) <= low and high <= int(b) and a != b]
    return _range(*max(fitting, key=lambda ends: ends[1] - ends[0])) if fitting else None


def read_typed(text: str) -> Values:
    """`1-10`, `0-1 step 0.1` or `poor, fair, good`."""
    try:
        if match := _TYPED_RANGE.fullmatch(unicodedata.normalize("NFKC", text).strip()):
            start, end, step = match.groups()
            return _range(float(start), float(end), float(step) if step else None)
        return list(Labels(tuple(filter(None, map(str.strip, re.split("[,、，]", text))))).labels)
    except ValueError as error:
        raise SansoError(
            _(
                "“{text}” is no scale: {cause}. Write a range such as 1-10, or labels between commas.",
                text=text,
                cause=error,
            )
        ) from None


def as_typed(values: Values | None) -> str:
    """What `read_typed` reads as these values."""
    if not isinstance(values, dict):
        return ", ".join(values or ())
    ends, usual = f"{values['from']}-{values['to']}", _usual_step(values["from"], values["to"])
    return ends if (step := values.get("step", 1)) == usual else f"{ends} step {step}"


def _range_around(low: float, high: float, instructions: str) -> dict[str, Any]:
    if named := named_range(instructions, low, high):
        return named
    for start, end in _USUAL_RANGES:
        if start <= low and high <= end:
            return _range(start, end)
    # A count or a duration has no end of its own.
    end = 10 ** math.ceil(math.log10(max(-low, high)))
    return _range(-end if low < 0 else 0, end, max(1, end // 100))


def _through(points: Sequence[float]) -> Values | None:
    try:
        return _range(points[0], points[-1], round(min(b - a for a, b in pairwise(points)), 9))
    except ValueError:  # they are spaced unevenly, or are all one number
        return None


def _range(start: float, end: float, step: float | None = None) -> dict[str, Any]:
    values: dict[str, Any] = Range(start, end, _usual_step(start, end) if step is None else step).to_data()
    return values


def _usual_step(start: float, end: float) -> float:
    return 0.1 if start >= -1 and end <= 1 else 1

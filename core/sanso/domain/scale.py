"""A criterion's values: how they are read, asked for, ordered, rounded and shaded.

A *value* is what a judge or a person says: `"yes"`, `4`, `0.7` or `"formal"`. A *score* is that value as a
number, and a *point* is a score that the scale itself has, unlike most means.
"""

import json
import math
import re
import unicodedata
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

from sanso.base.i18n import _

Value: TypeAlias = int | float | str
Outcome: TypeAlias = Literal["pass", "fail", "undecided", "skipped"]

SHADES = 5
MOST_POINTS = 1001
MOST_LABELS = 20
_MOST_LISTED = 101
"""A reply schema gives bounds in place of more points than this."""
_NUMBER = re.compile(r"-?(\d+\.?\d*|\.\d+)(e-\d+)?")
_YES = ("yes", "true", "pass", "はい")
_NO = ("no", "false", "fail", "いいえ")


class Scale(ABC):
    @property
    @abstractmethod
    def values(self) -> tuple[Value, ...]:
        """From lowest to highest."""

    @property
    @abstractmethod
    def points(self) -> tuple[float, ...]:
        """The score of each of `values`."""

    @abstractmethod
    def read(self, raw: Any, *, fractional: bool = False) -> Value | None:
        """The value that `raw` plainly is (`4`, `4.0`, `"４"`, `True`), or None.

        `fractional` allows a number between two points, such as another tool's mean.
        """

    @abstractmethod
    def schema(self) -> dict[str, Any]:
        """The JSON schema of a reply's score."""

    @abstractmethod
    def wording(self, language: str) -> str:
        """What a prompt says that the score is. Changing it changes every judge on this scale."""

    @abstractmethod
    def describe(self) -> str:
        """For readers: `1 to 5`."""

    def to_data(self) -> Any:
        """As a rubric's `values` key has it."""
        return list(self.values)

    @property
    def is_ordered(self) -> bool:
        """If not, its scores only tell values apart, and have no mean or distance."""
        return True

    @property
    def low(self) -> float:
        return self.points[0]

    @property
    def high(self) -> float:
        return self.points[-1]

    @property
    def span(self) -> float:
        return self.high - self.low

    def score(self, value: Value) -> float:
        return self.points[self.values.index(value)]

    def position(self, scores: Any) -> Any:
        """The index of the nearest point, .5 upwards. It takes a number or an array, and keeps NaN."""
        return ((scores - self.low) * (len(self.points) - 1) / self.span + 0.5 + 1e-9) // 1

    def value_near(self, score: float) -> Value:
        return self.values[int(self.position(score))]

    def text(self, score: float) -> str:
        """A score, or a mean of repeats, as a reader sees it."""
        return str(self.value_near(score))

    def shade(self, score: float) -> int:
        """Which of a layer's colours a score gets, from 1 to `SHADES`."""
        return math.floor((score - self.low) / self.span * (SHADES - 1) + 1.5 + 1e-9)


@dataclass(frozen=True)
class YesNo(Scale):
    """Its mean is the share of Yes."""

    @property
    def values(self) -> tuple[Value, ...]:
        return "no", "yes"

    @property
    def points(self) -> tuple[float, ...]:
        return 0.0, 1.0

    def read(self, raw: Any, *, fractional: bool = False) -> Value | None:
        text = _plain(raw)
        return "yes" if text in _YES else "no" if text in _NO else None

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": ["yes", "no"]}

    def wording(self, language: str) -> str:
        if language == "ja":
            return '評価項目を満たしていれば "yes"、満たしていなければ "no"'
        return '"yes" if the text meets the criterion, otherwise "no"'

    def describe(self) -> str:
        return _("yes or no")

    def text(self, score: float) -> str:
        return _("Yes") if score == 1 else _("No")

    def outcome(self, *, asked: int, decided: int, noes: int) -> Outcome:
        """One No fails, whatever became of the other verdicts. A pass takes all of them."""
        if noes:
            return "fail"
        if not asked:
            return "skipped"
        return "pass" if decided == asked else "undecided"


@dataclass(frozen=True)
class Range(Scale):
    start: float
    end: float
    step: float = 1

    def __post_init__(self) -> None:
        if not (-math.inf < self.start < self.end < math.inf and 0 < self.step < math.inf):
            raise ValueError(_("`from` must be below `to`, and `step` above 0"))
        steps = (self.end - self.start) / self.step
        if steps >= MOST_POINTS:
            raise ValueError(_("a range has at most {limit:,} values", limit=MOST_POINTS))
        if not math.isclose(steps, round(steps)):
            raise ValueError(_("steps of {step:g} do not lead from `from` to `to`", step=self.step))

    @cached_property
    def values(self) -> tuple[Value, ...]:
        return tuple(map(_number, self.points))

    @cached_property
    def points(self) -> tuple[float, ...]:
        steps = round((self.end - self.start) / self.step)
        return tuple(round(float(self.start + index * self.step), 9) for index in range(steps + 1))

    @cached_property
    def is_whole(self) -> bool:
        return all(isinstance(value, int) for value in self.values)

    def read(self, raw: Any, *, fractional: bool = False) -> Value | None:
        if (number := as_number(raw)) is None:
            return None
        if round(number, 9) in self.points:
            return _number(round(number, 9))
        return _number(number) if fractional and self.low < number < self.high else None

    def schema(self) -> dict[str, Any]:
        kind = "integer" if self.is_whole else "number"
        if len(self.values) > _MOST_LISTED:
            return {"type": kind, "minimum": self.values[0], "maximum": self.values[-1]}
        return {"type": kind, "enum": list(self.values)}

    def wording(self, language: str) -> str:
        low, high, step = self.values[0], self.values[-1], _number(self.step)
        counts = self.is_whole and step == 1
        if language == "ja":
            return f"{low}（最低）から{high}（最高）までの" + ("整数" if counts else f"{step}刻みの数値")
        if counts:
            return f"a whole number from {low} (lowest) to {high} (highest)"
        return f"a number from {low} (lowest) to {high} (highest), in steps of {step}"

    def describe(self) -> str:
        return _("{low} to {high}", low=self.values[0], high=self.values[-1])

    def to_data(self) -> Any:
        bounds = {"from": self.values[0], "to": self.values[-1]}
        return bounds if self.step == 1 else bounds | {"step": _number(self.step)}

    def score(self, value: Value) -> float:
        return float(value)

    def text(self, score: float) -> str:
        """One digit finer than a step."""
        return f"{round(score, 1 + max(0, math.ceil(-math.log10(self.step)))):g}"


@dataclass(frozen=True)
class Labels(Scale):
    """They score 1, 2, 3 and so on."""

    labels: tuple[str, ...]
    ordered: bool = True

    def __post_init__(self) -> None:
        if not 2 <= len(self.labels) <= MOST_LABELS:
            raise ValueError(_("it takes from 2 to {limit} labels", limit=MOST_LABELS))
        if len(self._by_plain) < len(self.labels):
            raise ValueError(_("two labels are the same"))

    @property
    def values(self) -> tuple[Value, ...]:
        return self.labels

    @cached_property
    def points(self) -> tuple[float, ...]:
        return tuple(map(float, range(1, len(self.labels) + 1)))

    @property
    def is_ordered(self) -> bool:
        return self.ordered

    def read(self, raw: Any, *, fractional: bool = False) -> Value | None:
        if _plain(raw) not in self._by_plain:
            raw = _number(raw) if isinstance(raw, float) else YES_NO.read(raw)
        return None if raw is None else self._by_plain.get(_plain(raw))

    def schema(self) -> dict[str, Any]:
        return {"type": "string", "enum": list(self.labels)}

    def wording(self, language: str) -> str:
        listed = ", ".join(json.dumps(label, ensure_ascii=False) for label in self.labels)
        if language == "ja":
            return f"次のいずれか一つ（悪い順）: {listed}" if self.ordered else f"次のいずれか一つ: {listed}"
        return f"one of these, from worst to best: {listed}" if self.ordered else f"one of these: {listed}"

    def describe(self) -> str:
        return _(", ").join(self.labels)

    @cached_property
    def _by_plain(self) -> dict[str, str]:
        return {_plain(label): label for label in self.labels}


def as_number(raw: Any) -> float | None:
    return float(text) if _NUMBER.fullmatch(text := _plain(raw)) else None


def _plain(raw: Any) -> str:
    return unicodedata.normalize("NFKC", str(raw)).strip().casefold()


def _number(number: float) -> int | float:
    return int(number) if float(number).is_integer() else number


YES_NO = YesNo()
ONE_TO_FIVE = Range(1, 5)

"""The parts of a rubric, and what each may hold."""

import re
from itertools import pairwise
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    PositiveInt,
    Tag,
    field_validator,
    model_serializer,
    model_validator,
)

from sanso.base.i18n import _
from sanso.domain.scale import ONE_TO_FIVE, YES_NO, Labels, Range, Scale, as_number

Layer: TypeAlias = Literal["requirement", "quality", "diagnostic"]
LAYERS: tuple[Layer, ...] = ("requirement", "quality", "diagnostic")
MAX_NAME_LENGTH = 200  # MLflow holds 250 characters in an assessment's name


def layer_title(layer: Layer) -> str:
    return {"requirement": _("Requirement"), "quality": _("Quality"), "diagnostic": _("Diagnostic")}[layer]


def _tidy(text: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise ValueError(_("it holds half of a character, such as a cut emoji"))
    # A line ending or a stray blank line is no reason to pay for new verdicts.
    return text.replace("\r\n", "\n").replace("\r", "\n").strip()


def _filled(text: str) -> str:
    if not text:
        raise ValueError(_("it cannot be empty"))
    return text


def _one_short_line(name: str) -> str:
    if "\n" in name or len(name) > MAX_NAME_LENGTH:
        raise ValueError(_("a name is one line of at most {limit} characters", limit=MAX_NAME_LENGTH))
    return name


Text = Annotated[str, AfterValidator(_tidy)]
FilledText = Annotated[Text, AfterValidator(_filled)]
Name = Annotated[FilledText, AfterValidator(_one_short_line)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _omit_blank_keys(cls, data: Any) -> Any:
        """In YAML, `anchors:` with nothing after it means the same as leaving it out."""
        if not isinstance(data, dict):
            return data
        return {k: v for k, v in data.items() if (v.strip() if isinstance(v, str) else v is not None)}


class Condition(Part):
    """An input that must be present, or have one value."""

    input: Name
    equals: Text | None = None

    def holds_for(self, value: str) -> bool:
        return bool(value) if self.equals is None else value.casefold() == self.equals.casefold()


class Bounds(Part):
    """A range as a rubric writes it."""

    start: float = Field(alias="from")
    end: float = Field(alias="to")
    step: float = 1

    @model_validator(mode="after")
    def _is_a_range(self) -> Self:
        self.scale()
        return self

    @model_serializer
    def _as_written(self) -> Any:
        return self.scale().to_data()

    def scale(self) -> Range:
        return Range(self.start, self.end, self.step)


def _distinct_labels(labels: tuple[str, ...]) -> tuple[str, ...]:
    return Labels(labels).labels


def _numbers_as_text(label: Any) -> Any:
    return str(label) if type(label) in (int, float) else label


def _even_numbers_as_range(values: Any) -> Any:
    """As labels, `[0, 5, 10]` would score 1, 2 and 3."""
    listed = values if isinstance(values, list | tuple) else ()
    numbers = [number for value in listed if (number := as_number(value)) is not None]
    steps = {round(high - low, 9) for low, high in pairwise(numbers)}
    if len(numbers) == len(listed) and len(steps) == 1 and min(steps) > 0:
        return {"from": numbers[0], "to": numbers[-1], "step": steps.pop()}
    return values


_Label = Annotated[Name, BeforeValidator(_numbers_as_text)]
Values = Annotated[
    Annotated[Bounds, Tag("[range]")]
    | Annotated[tuple[_Label, ...], AfterValidator(_distinct_labels), Tag("[labels]")],
    Discriminator(lambda values: "[labels]" if isinstance(values, list | tuple) else "[range]"),
    BeforeValidator(_even_numbers_as_range),
]


class Criterion(Part):
    text: FilledText
    values: Values | None = None
    """In place of its layer's."""
    label: Text = ""
    when: Condition | None = None
    inputs: tuple[Name, ...] | None = None
    """All that its judge sees beside the text and the context. None for the inputs chosen for the run."""
    formerly: tuple[Name, ...] = ()
    """Earlier names, so that what was said under them still counts."""


class Section(Part):
    """One layer of a rubric."""

    values: Values | None = None
    scale: Text = ""
    """What the values mean."""
    anchors: Text = ""
    criteria: dict[Name, Criterion] = {}

    @field_validator("criteria", mode="before")
    @classmethod
    def _expand_short_form(cls, criteria: Any) -> Any:
        if not isinstance(criteria, dict):
            return criteria
        return {name: {"text": c} if isinstance(c, str) else c for name, c in criteria.items()}


class ContextField(Part):
    """An input that every judge gets, and that a person may correct."""

    label: Text = ""
    choices: dict[Name, Text] = {}
    """Each allowed value, and what it means."""
    default: Text = ""
    default_when: Condition | None = None
    """For a default that suits only one value of an earlier field."""

    @field_validator("choices", mode="before")
    @classmethod
    def _expand_list(cls, choices: Any) -> Any:
        plain = isinstance(choices, list) and not any(isinstance(choice, dict | list) for choice in choices)
        return dict.fromkeys(map(str, choices), "") if plain else choices

    @model_validator(mode="after")
    def _default_is_a_choice(self) -> Self:
        if self.choices and self.default and self.default not in self.choices:
            raise ValueError(_("the default is not one of the choices"))
        return self


class Checks(Part):
    max_characters: PositiveInt | None = None
    non_empty: bool = False

    @property
    def length_name(self) -> str:
        return f"within_{self.max_characters}_characters"

    @property
    def names(self) -> list[str]:
        return [self.length_name] * bool(self.max_characters) + ["non_empty"] * self.non_empty


def scale_of(layer: Layer, values: Bounds | tuple[str, ...] | None = None) -> Scale:
    if layer == "requirement":
        return YES_NO
    if isinstance(values, tuple):
        return Labels(values, ordered=layer == "quality")
    return values.scale() if values else ONE_TO_FIVE

"""The rubric: immutable, and identified by a digest of its content."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import count, pairwise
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
    ValidationError,
    field_validator,
    model_serializer,
    model_validator,
)

from sanso.base.digests import digest
from sanso.base.errors import SansoError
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


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _omit_blank_keys(cls, data: Any) -> Any:
        """In YAML, `anchors:` with nothing after it means the same as leaving it out."""
        if not isinstance(data, dict):
            return data
        return {k: v for k, v in data.items() if (v.strip() if isinstance(v, str) else v is not None)}


class Condition(_Part):
    """An input that must be present, or have one value."""

    input: Name
    equals: Text | None = None

    def holds_for(self, value: str) -> bool:
        return bool(value) if self.equals is None else value.casefold() == self.equals.casefold()


class Bounds(_Part):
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


class Criterion(_Part):
    text: FilledText
    values: Values | None = None
    """In place of its layer's."""
    label: Text = ""
    when: Condition | None = None
    inputs: tuple[Name, ...] | None = None
    """All that its judge sees beside the text and the context. None for the inputs chosen for the run."""
    formerly: tuple[Name, ...] = ()
    """Earlier names, so that what was said under them still counts."""


class Section(_Part):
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


class ContextField(_Part):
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


class Checks(_Part):
    max_characters: PositiveInt | None = None
    non_empty: bool = False

    @property
    def length_name(self) -> str:
        return f"within_{self.max_characters}_characters"

    @property
    def names(self) -> list[str]:
        return [self.length_name] * bool(self.max_characters) + ["non_empty"] * self.non_empty


class Rubric(_Part):
    name: Name = "my-rubric"
    language: Literal["en", "ja"] = "en"
    task: Text = ""
    """What the judge is reading, said before anything else."""
    context: dict[Name, ContextField] = {}
    checks: Checks = Checks()
    requirement: Section = Section()
    quality: Section = Section()
    diagnostic: Section = Section()
    tuned_on: Text = ""
    """A mark for each work that a model read to write this rubric, since those cannot test it."""

    @model_validator(mode="after")
    def _names_are_unique(self) -> Self:
        counts = Counter(name for layer in LAYERS for name in self.names(layer))
        if repeated := [name for name, times in counts.items() if times > 1]:
            raise ValueError(_("the name {name} is used twice", name=repeated[0]))
        return self

    @model_validator(mode="after")
    def _requirements_are_yes_or_no(self) -> Self:
        for values in self.requirement.values, *(c.values for c in self.requirement.criteria.values()):
            if values and not (isinstance(values, tuple) and sorted(values) == ["no", "yes"]):
                raise ValueError(_("a requirement is answered yes or no, and takes no other values"))
        return self

    @classmethod
    def from_data(cls, data: Any) -> Self:
        """Build a rubric from plain data, or say in plain words what is wrong with it."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            problems = "; ".join(_describe(problem) for problem in error.errors()[:5])
            raise SansoError(_("The rubric is not valid: {problems}.", problems=problems)) from None

    def to_data(self) -> dict[str, Any]:
        # Defaults are left out, so that adding an optional key leaves every digest as it was.
        return {"name": self.name} | self.model_dump(mode="json", exclude_defaults=True)

    @cached_property
    def digest(self) -> str:
        content = json.dumps(self.to_data() | {"name": ""})
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    @cached_property
    def fingerprint(self) -> str:
        """Like `digest`, but of only what can change a verdict: not labels, earlier names or order."""
        return digest({name: (layer, self.reading(name)) for name, layer in self.layers.items()})

    def reading(self, name: str) -> str:
        """A digest of all that the rubric tells one criterion's judge. A code check's name says it all."""
        if name not in self.criteria:
            return name
        section, inputs = self.section(self.layers[name]), self.criteria[name].inputs
        return digest(
            name,
            self.criteria[name].model_dump(mode="json", exclude={"label", "formerly", "values", "inputs"}),
            None if inputs is None else sorted(inputs),
            self.scales[name].wording("en"),
            [self.task, self.language, section.scale, section.anchors],
            [(key, field.model_dump(mode="json", exclude={"label"})) for key, field in self.context.items()],
        )

    def earlier_names(self, old: "Rubric") -> dict[str, str]:
        """For each criterion and check whose scores mean the same in both rubrics, its name in `old`."""
        earlier = {now: name for name in old.layers if (now := self.heir_of(old.lineage(name)))}
        if old.checks.max_characters and self.checks.max_characters:
            earlier[self.checks.length_name] = old.checks.length_name
        return {
            name: earlier[name]
            for name, layer in self.layers.items()
            if name in earlier
            and (old.layers[earlier[name]], old.scales[earlier[name]]) == (layer, self.scales[name])
        }

    def section(self, layer: Layer) -> Section:
        section: Section = getattr(self, layer)
        return section

    def names(self, layer: Layer) -> list[str]:
        """The layer's columns in a result. Code checks are shown with the requirements."""
        return [*(self.checks.names if layer == "requirement" else []), *self.section(layer).criteria]

    @cached_property
    def layers(self) -> dict[str, Layer]:
        """The layer of every criterion and code check, in order."""
        return {name: layer for layer in LAYERS for name in self.names(layer)}

    @cached_property
    def criteria(self) -> dict[str, Criterion]:
        """Every criterion that a model judges, in order."""
        return {name: c for layer in LAYERS for name, c in self.section(layer).criteria.items()}

    @cached_property
    def scales(self) -> dict[str, Scale]:
        """The scale of every criterion and code check."""
        scales = {}
        for name, layer in self.layers.items():
            own = self.criteria[name].values if name in self.criteria else None
            scales[name] = scale_of(layer, own or self.section(layer).values)
        return scales

    def by_scale(self, layer: Layer) -> dict[Scale, list[str]]:
        """The layer's columns, grouped so that no mean mixes scales. The largest group comes first."""
        groups: dict[Scale, list[str]] = {}
        for name in self.names(layer):
            groups.setdefault(self.scales[name], []).append(name)
        return dict(sorted(groups.items(), key=lambda group: -len(group[1])))

    def label(self, name: str) -> str:
        """A criterion's or check's name as readers see it."""
        if name in self.criteria:
            return self.criteria[name].label or name
        if name == self.checks.length_name:
            return _("Within {limit:,} characters", limit=self.checks.max_characters)
        return _("Not empty") if name == "non_empty" else name

    def lineage(self, name: str) -> tuple[str, ...]:
        """Every name that a criterion has had. The first identifies it.

        One that took a name which another had given up begins with that name numbered, as in `pace (2)`.
        """
        if name in self.criteria and (formerly := self.criteria[name].formerly):
            return (*formerly, name)
        used = {old for criterion in self.criteria.values() for old in criterion.formerly}
        if name not in used:
            return (name,)
        return next(first for n in count(2) if (first := f"{name} ({n})") not in used), name

    def heir_of(self, lineage: Sequence[str]) -> str | None:
        """What the criterion with this `lineage`, in an earlier or later rubric, is called in this one."""
        if lineage[0] in self._by_first_name or took_a_used_name(lineage):
            return self._by_first_name.get(lineage[0])
        found = filter(None, map(self.current_name, reversed(lineage)))
        return next((name for name in found if not took_a_used_name(self.lineage(name))), None)

    @cached_property
    def _by_first_name(self) -> dict[str, str]:
        return {self.lineage(name)[0]: name for name in self.layers}

    def current_name(self, name: str) -> str | None:
        """What a criterion that once had this name is called now."""
        if name in self.layers:
            return name
        return next((now for now, criterion in self.criteria.items() if name in criterion.formerly), None)


def took_a_used_name(lineage: Sequence[str]) -> bool:
    return len(lineage) > 1 and bool(re.fullmatch(re.escape(lineage[1]) + r" \(\d+\)", lineage[0]))


def scale_of(layer: Layer, values: Bounds | tuple[str, ...] | None = None) -> Scale:
    if layer == "requirement":
        return YES_NO
    if isinstance(values, tuple):
        return Labels(values, ordered=layer == "quality")
    return values.scale() if values else ONE_TO_FIVE


def _describe(problem: Any) -> str:
    where = " → ".join(str(step) for step in problem["loc"] if step not in ("[key]", "[range]", "[labels]"))
    mapping = _("expected `key: value` lines")
    known = {
        "extra_forbidden": _("unknown key"),
        "missing": _("it cannot be empty"),
        "model_type": mapping,
        "dict_type": mapping,
    }
    what = known.get(problem["type"]) or problem["msg"].removeprefix("Value error, ")
    return f"{where}: {what}" if where else what

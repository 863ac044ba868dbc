"""The rubric: immutable, and identified by a digest of its content."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import count
from typing import Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.rubric.parts import (
    LAYERS,
    Checks,
    ContextField,
    Criterion,
    Layer,
    Name,
    Part,
    Section,
    Text,
    scale_of,
)
from sanso.domain.scale import Scale


class Rubric(Part):
    name: Name = "my-rubric"
    language: Literal["en", "ja"] = "en"
    task: Text = ""
    """What the judge is reading, said before anything else."""
    context: dict[Name, ContextField] = Field(default_factory=dict)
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

"""A judge: a rubric, a model, its parameters and the inputs that it sees."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.domain.parameters import deciding
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, as_text, loose, name_among

_SET_BY_SANSO = ("model", "messages", "response_format", "stream", "n", "api_key")


class InputChoice(NamedTuple):
    named: tuple[str, ...] | None = None
    """A criterion's own `inputs`."""
    condition: str = ""
    """The input in its `when`, which shows an expectation of that name."""


@dataclass(frozen=True)
class Judge:
    rubric: Rubric
    model: str
    inputs: tuple[str, ...] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)
    identity: ModelIdentity | None = None
    """Who answers under the model's name. Once it is set, any other model is refused."""
    frozen_as: str = field(default="", compare=False)
    """The name of the frozen judge that this is."""

    def __post_init__(self) -> None:
        if reserved := [name for name in self.parameters if name in _SET_BY_SANSO]:
            raise SansoError(_("Sanso sets {name} itself. Remove it from the parameters.", name=reserved[0]))

    @cached_property
    def fingerprint(self) -> str:
        """Of all that can change a verdict. It holds routing, which older judges did not record."""
        return digest(
            self.rubric.fingerprint,
            self.model,
            str(self.identity),
            deciding(self.parameters),
            sorted(self.chosen_inputs),
        )

    def is_same_as(self, other: "Judge") -> bool:
        if self.identity and other.identity and self.identity.matches(other.identity):
            other = replace(other, identity=self.identity)
        return self.fingerprint == other.fingerprint

    @cached_property
    def chosen_inputs(self) -> set[str]:
        """Without context fields, which every judge gets anyway."""
        return self._without_context(self.inputs)

    def visible_inputs(self, work: Work, criterion: str | None = None) -> dict[str, str]:
        """What one criterion's judge sees of a work's inputs, or else what any of them sees.

        They are sorted, so that their order cannot change a prompt.
        """
        choices = self._choices.values() if criterion is None else [self._choices[criterion]]
        names = {n for choice in set(choices) or [InputChoice()] for n in self.input_names(work, choice)}
        return {name: text for name in sorted(names) if (text := as_text(work.inputs.get(name))).strip()}

    def input_names(self, work: Work, choice: InputChoice) -> frozenset[str]:
        """Those that a criterion with this choice may see, whether the work has them or not."""
        named = {name_among(work.inputs, name) for name in choice.named or ()}
        if work.kinds.get(condition := name_among(work.inputs, choice.condition)) == "expectation":
            named.add(condition)
        usual = self.chosen_inputs if choice.named is None else set()
        return frozenset(self._without_context(named) | usual)

    def input_choice(self, criterion: str) -> InputChoice:
        """Criteria with an equal choice see the same of every work."""
        return self._choices[criterion]

    @cached_property
    def _choices(self) -> dict[str, InputChoice]:
        return {
            name: InputChoice(criterion.inputs, criterion.when.input if criterion.when else "")
            for name, criterion in self.rubric.criteria.items()
        }

    def _without_context(self, names: Iterable[str]) -> set[str]:
        context = set(map(loose, self.rubric.context))
        return {name for name in names if loose(name) not in context}


def read_parameters(settings: Iterable[str]) -> dict[str, Any]:
    """Model parameters from `NAME=VALUE` items. A value is JSON if it can be, and text otherwise."""
    parameters = {}
    for setting in filter(str.strip, settings):
        name, _equals, value = (part.strip() for part in setting.partition("="))
        if not name or not value:
            raise SansoError(
                _("Write a parameter as NAME=VALUE, such as temperature=0, not {text}.", text=setting)
            )
        try:
            parameters[name] = json.loads(value)
        except ValueError:
            parameters[name] = value
    return parameters


def context_of(work: Work, rubric: Rubric) -> dict[str, str]:
    """A person's correction, else the trace's value, else the default. A reference gets no default."""
    values: dict[str, str] = {}
    for name, context in rubric.context.items():
        when = context.default_when
        suits = not work.reference and (
            when is None or when.holds_for(values.get(name_among(values, when.input), ""))
        )
        given = as_text(work.input(name)).strip()
        values[name] = work.corrections.get(name, given or (context.default if suits else ""))
    return values

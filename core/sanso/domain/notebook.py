"""A notebook's scorers: what their assessments tell of them, and the rubric under which they are shown."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from sanso.base import i18n
from sanso.domain.builtin_judges import builtin_judges
from sanso.domain.rubric import LAYERS, Rubric, preset
from sanso.domain.scale import ONE_TO_FIVE, YES_NO, as_number
from sanso.domain.scale_guess import Values, named_range
from sanso.domain.works import is_japanese

IGNORED = "ignored"
"""In place of a layer, for a scorer that a person left out."""
_LENGTH_CHECK = re.compile(r"within_([1-9]\d*)_characters")


class Scorer(NamedTuple):
    layer: str | None
    """None until a person has confirmed it, along with `values`."""
    values: Values | None
    """None where they cannot be told."""
    is_in_order: bool
    """False for labels whose order is only a guess."""
    said: tuple[str, ...]
    """Its distinct values."""
    instructions: str
    """Empty if it stored none, or other ones for each work."""
    by_model: bool

    @property
    def is_yes_no(self) -> bool:
        return bool(self.said) and all(map(YES_NO.read, self.said))

    @property
    def can_be_requirement(self) -> bool:
        """1 and 0 stand for Yes and No there."""
        return any(map(YES_NO.read, self.said)) or all(as_number(said) in (0, 1) for said in self.said)

    def needs_values_in(self, layer: str | None) -> bool:
        """Whether a person must give them first. A mean of labels in a guessed order would be wrong."""
        if layer not in ("quality", "diagnostic") or not self.said:
            return False
        return not self.values or (layer == "quality" and not self.is_in_order)


def in_method_order(names: Iterable[str]) -> list[str]:
    """Scorers finish in any order. The method's come first, as it lists them."""
    places = {name: place for place, name in enumerate(_method("en").layers)}
    return sorted(names, key=lambda name: (places.get(name, len(places)), name))


def method_layer(name: str, said: Sequence[Any], instructions: str) -> str | None:
    """The layer of a scorer that has one of the method's names, unless it is plainly on another scale."""
    layer = "requirement" if _LENGTH_CHECK.fullmatch(name) else _method("en").layers.get(name)
    scale = YES_NO if layer == "requirement" else ONE_TO_FIVE
    fitting = [value for raw in said if (value := scale.read(raw, fractional=True)) is not None]
    strays = len(said) - len(fitting)
    if scale == ONE_TO_FIVE:
        numbers = [number for raw in said if (number := as_number(raw)) is not None] or [1]
        if named_range(instructions, min(numbers), max(numbers)) not in (None, scale.to_data()):
            return None
        fitting = [value for value in fitting if value != 1]  # it is the top of 0 to 1
    # A judge slips off its scale now and then.
    return layer if not strays or (fitting and strays <= max(1, len(said) // 20)) else None


def rubric_of(run_name: str, scorers: Mapping[str, Scorer]) -> Rubric:
    """As much of the notebook's rubric as its assessments tell, with labels in the reader's language."""
    data: dict[str, Any] = {layer: {"criteria": {}} for layer in LAYERS}
    checks: dict[str, Any] = {}
    for name, scorer in scorers.items():
        length = _LENGTH_CHECK.fullmatch(name)
        if scorer.layer == "requirement" and name == "non_empty":
            checks["non_empty"] = True
        elif scorer.layer == "requirement" and length and "max_characters" not in checks:
            checks["max_characters"] = length[1]
        elif scorer.layer in LAYERS:
            is_usual = scorer.layer == "requirement" or scorer.values == ONE_TO_FIVE.to_data()
            data[scorer.layer]["criteria"][name] = {
                "text": scorer.instructions or name,
                "values": None if is_usual else scorer.values,
                "label": _label(name),
            }
    language = "ja" if any(is_japanese(scorer.instructions) for scorer in scorers.values()) else "en"
    name = " ".join(run_name.split())[:100]
    return Rubric.from_data(data | {"name": name, "language": language, "checks": checks})


def _label(name: str) -> str:
    method, builtin = _method(i18n.current()), builtin_judges().get(name)
    return method.label(name) if name in method.criteria else builtin.label if builtin else ""


@cache
def _method(language: str) -> Rubric:
    return preset(f"first-episode-{language}")

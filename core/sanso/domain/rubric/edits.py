"""Edits: each takes a rubric and gives a new, valid one."""

from typing import Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.rubric.model import Rubric
from sanso.domain.rubric.parts import Layer

Place = tuple[str, ...]
"""The keys that lead to one value of a rubric, such as `("quality", "scale")`."""


def text_place(rubric: Rubric, criterion: str) -> Place:
    return (rubric.layers[criterion], "criteria", criterion, "text")


def place_now(rubric: Rubric, place: Place, text: str) -> Place:
    """Where a criterion's text is after a rename or a move. `text` is what someone was about to put there."""
    if place[1:2] != ("criteria",):
        return place
    name = rubric.current_name(place[2])
    if name is None or name not in rubric.criteria:
        raise SansoError(_("{name} has been removed. Your text was: {text}", name=place[2], text=text))
    return text_place(rubric, name)


def set_text(rubric: Rubric, place: Place, text: str) -> Rubric:
    if place[1:2] == ("criteria",) and not text.strip():
        raise SansoError(_("A criterion cannot be empty, so its text is back. Remove takes it out."))
    return set_value(rubric, place_now(rubric, place, text), text)


def value_at(rubric: Rubric, place: Place) -> Any:
    """The value there, or None if it is unset."""
    value: Any = rubric.to_data()
    for key in place:
        value = (value or {}).get(key)
    return value


def set_value(rubric: Rubric, place: Place, value: Any) -> Rubric:
    data = parent = rubric.to_data()
    for key in place[:-1]:
        parent = parent.setdefault(key, {})
    parent[place[-1]] = value
    return Rubric.from_data(data)


def add_criterion(rubric: Rubric, layer: Layer, name: str, text: str) -> Rubric:
    _require_free(rubric, name)
    return set_value(rubric, (layer, "criteria", name.strip()), {"text": text})


def remove_criterion(rubric: Rubric, name: str) -> Rubric:
    _require_criterion(rubric, name)
    for other in rubric.criteria[name].formerly:
        if other in rubric.criteria:  # only this one's past tells the two apart, so write it down
            place = (rubric.layers[other], "criteria", other, "formerly")
            rubric = set_value(rubric, place, rubric.lineage(other)[:-1])
    layer, criteria = _siblings(rubric, name)
    del criteria[name]
    return set_value(rubric, (layer, "criteria"), criteria)


def move_criterion(rubric: Rubric, name: str, layer: Layer) -> Rubric:
    old_layer, criteria = _siblings(rubric, name)
    if old_layer == layer:
        return rubric
    if layer == "requirement":
        criteria[name].pop("values", None)
    return set_value(remove_criterion(rubric, name), (layer, "criteria", name), criteria[name])


def rename_criterion(rubric: Rubric, old: str, new: str) -> Rubric:
    new = new.strip()
    if new == old:
        return rubric
    _require_free(rubric, new)
    layer, criteria = _siblings(rubric, old)
    criteria[old]["formerly"] = list(dict.fromkeys(rubric.lineage(old)))
    return set_value(rubric, (layer, "criteria"), {new if n == old else n: c for n, c in criteria.items()})


def _siblings(rubric: Rubric, name: str) -> tuple[Layer, dict[str, Any]]:
    _require_criterion(rubric, name)
    layer = rubric.layers[name]
    return layer, value_at(rubric, (layer, "criteria"))


def _require_criterion(rubric: Rubric, name: str) -> None:
    if name not in rubric.criteria:
        raise SansoError(_("The rubric has no criterion named {name}.", name=name))


def _require_free(rubric: Rubric, name: str) -> None:
    if name.strip() in rubric.layers:
        raise SansoError(_("The rubric already has a criterion named {name}.", name=name))

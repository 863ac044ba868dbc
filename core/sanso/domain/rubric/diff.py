"""What differs between two rubrics, part by part."""

from collections.abc import Iterator
from typing import NamedTuple

from sanso.base.i18n import _, ngettext
from sanso.domain.rubric.model import Rubric
from sanso.domain.rubric.parts import LAYERS, Condition, layer_title
from sanso.domain.rubric.yaml_format import dump
from sanso.domain.scale import Range, Scale
from sanso.domain.works import as_text


class Change(NamedTuple):
    summary: str
    before: str = ""
    after: str = ""


def changes(old: Rubric, new: Rubric) -> list[Change]:
    """Every difference but the rubric's name."""
    parts = [
        Change(_("Task"), old.task, new.task),
        Change(_("Language"), old.language, new.language),
        Change(_("Context fields"), _context(old), _context(new)),
        Change(_("Length limit"), *(as_text(r.checks.max_characters) for r in (old, new))),
        Change(_("Not empty"), *(_("Yes") if r.checks.non_empty else _("No") for r in (old, new))),
    ]
    for layer in LAYERS:
        before, after, title = old.section(layer), new.section(layer), layer_title(layer)
        parts.append(Change(_("{layer} scale", layer=title), before.scale, after.scale))
        parts.append(Change(_("{layer} anchors", layer=title), before.anchors, after.anchors))
    return [part for part in parts if part.before != part.after] + list(_criterion_changes(old, new))


def summarize(old: Rubric, new: Rubric) -> str:
    found = [change.summary for change in changes(old, new)]
    if len(found) > 3:
        return ngettext("{name}: {n} change", "{name}: {n} changes", len(found), name=new.name)
    return ", ".join(found) or _("Name or order")


def describe_condition(when: Condition | None) -> str:
    if when is None:
        return _("every work")
    if when.equals is None:
        return _("works with {input}", input=when.input)
    return _("works whose {input} is {value}", input=when.input, value=when.equals)


def describe_values(scale: Scale) -> str:
    if isinstance(scale, Range) and scale.step != 1:
        return _("{range}, in steps of {step:g}", range=scale.describe(), step=scale.step)
    return scale.describe()


def _criterion_changes(old: Rubric, new: Rubric) -> Iterator[Change]:
    kept = set()
    for name, before in old.criteria.items():
        now = new.heir_of(old.lineage(name))
        if now is None or now not in new.criteria:
            yield Change(_("Removed {name}", name=old.label(name)), before.text, "")
            continue
        kept.add(now)
        after, label = new.criteria[now], new.label(now)
        if now != name:
            yield Change(_("Renamed {old} to {new}", old=name, new=now))
        if old.layers[name] != new.layers[now]:
            yield Change(_("Moved {name} to {layer}", name=label, layer=layer_title(new.layers[now])))
        elif old.scales[name] != new.scales[now]:
            scales = (describe_values(scale) for scale in (old.scales[name], new.scales[now]))
            yield Change(_("Values of {name}", name=label), *scales)
        if before.text != after.text:
            yield Change(label, before.text, after.text)
        if before.label != after.label:
            yield Change(_("Label of {name}", name=now), before.label, after.label)
        if before.inputs != after.inputs:
            yield Change(_("Inputs of {name}", name=label), _listed(before.inputs), _listed(after.inputs))
        if before.when != after.when:
            conditions = (describe_condition(criterion.when) for criterion in (before, after))
            yield Change(_("When {name} applies", name=label), *conditions)
    for name, criterion in new.criteria.items():
        if name not in kept:
            yield Change(_("Added {name}", name=new.label(name)), "", criterion.text)


def _context(rubric: Rubric) -> str:
    fields = rubric.to_data().get("context")
    return dump(fields) if fields else ""


def _listed(inputs: tuple[str, ...] | None) -> str:
    return _("Those chosen for the run") if inputs is None else ", ".join(inputs) or _("none")

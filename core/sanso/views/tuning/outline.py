"""A rubric's outline: each criterion with its scores and problems at a glance, and its settings apart."""

from collections.abc import Mapping, Sequence

from markupsafe import Markup

from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain.results import Results, remembered
from sanso.domain.rubric import LAYERS, Layer, Rubric, layer_title
from sanso.domain.rubric.diff import describe_condition, describe_values
from sanso.domain.scale import ONE_TO_FIVE, YES_NO
from sanso.views.scores.markup import criterion_bar
from sanso.views.shared.elements import breakable, join, muted, pick, tag

# Settings are picked like criteria. No criterion's name can start with a space.
GENERAL, SCALE = " general", " scale-"


def outline(
    rubric: Rubric,
    origin: str,
    part: str,
    scores: Mapping[str, Markup],
    problems: Mapping[str, Sequence[str]],
) -> Markup:
    """`part` is the one that is open. `scores` are from `glances`."""

    def setting(label: str, name: str) -> Markup:
        return pick(label, css="setting current" if name == part else "setting", part=name)

    def criterion(name: str) -> Markup:
        found = " ".join(problems.get(name, ()))
        flag = tag("span", "!", css="flag", title=found, role="img", aria_label=found) if found else None
        css = "criterion current" if name == part else "criterion"
        label = tag("span", breakable(rubric.label(name)))
        return pick(tag("span", label, flag), scores.get(name), css=css, part=name)

    def section(layer: Layer) -> Markup:
        title = _("Scale and anchors") if layer == "quality" else _("Scale")
        heading = tag("header", tag("h5", layer_title(layer)), setting(title, SCALE + layer))
        return heading + tag("div", *map(criterion, rubric.section(layer).criteria), css="criteria")

    name = tag("span", tag("b", rubric.name), " ", muted(origin))
    heading = tag("header", name, setting(_("Checks and task"), GENERAL))
    return heading + tag("nav", *map(section, LAYERS), css="outline")


def settings_note(rubric: Rubric, name: str) -> str:
    """What a criterion's text does not show: unusual values, its own inputs and its condition."""
    criterion, scale, notes = rubric.criteria[name], rubric.scales[name], []
    if scale not in (ONE_TO_FIVE, YES_NO):
        notes.append(_("Values: {values}", values=describe_values(scale)))
    if criterion.inputs is not None:
        notes.append(_("Inputs: {names}", names=", ".join(criterion.inputs) or _("none")))
    if criterion.when:
        notes.append(_("Only for {condition}", condition=describe_condition(criterion.when)))
    return " · ".join(notes)


def glances(results: Results) -> dict[str, Markup]:
    """For each criterion with a score: its mean or its passes, and the spread of its scores."""
    return {
        name: join([tag("small", figure), criterion_bar(results, name)])
        for name, figure in _figures(results).items()
    }


@remembered
def _figures(results: Results) -> dict[str, str]:
    figures = {}
    for name in results.rubric.criteria:
        layer = results.rubric.layers[name]
        scores = results.grids[layer][name][results.is_counted].dropna()
        if scores.empty:
            continue
        if layer == "requirement":
            outcomes = results.outcomes[name].to_numpy()[results.is_counted]
            figures[name] = f"{(outcomes == 'pass').sum():,}/{(outcomes != 'skipped').sum():,}"
        else:
            figures[name] = two_places(scores.mean()) if layer == "quality" else ""
    return figures

"""Choosing the values of a layer or a criterion: a range, or labels."""

from functools import partial
from typing import Any

import streamlit as st

from pages.widgets.shared import actions, controls, draft
from pages.widgets.shared.notices import md
from pages.widgets.tune.tune_state import TuneState
from sanso.base.i18n import _
from sanso.domain.rubric import Layer, edits, layer_title, scale_of
from sanso.domain.scale import ONE_TO_FIVE, Scale


def layer_button(tune: TuneState, layer: Layer) -> None:
    scale, name = scale_of(layer, tune.rubric.section(layer).values), f"values {layer}"
    label = md(_("Values: {values}", values=scale.describe()))
    controls.opener(label, name, key="values", icon=":material/straighten:", size="small")
    title = _("Values of {name}", name=layer_title(layer))
    controls.dialog(name, title, partial(_of_layer, tune, layer), "small")


def ask(layer: Layer, current: Any, usual: Scale) -> Any:
    """`current` and the answer are as a rubric's `values` key has them. None stands for `usual`."""
    kinds = {"usual": _("As usual: {values}", values=md(usual.describe()))}
    kinds |= {"range": _("A range"), "labels": _("Labels")}
    was = "usual" if current is None else "labels" if isinstance(current, list) else "range"
    kind = st.segmented_control(
        _("Values"), list(kinds), default=was, format_func=kinds.__getitem__, required=True
    )
    if (kind, was) != ("usual", "usual"):
        st.caption(_("The texts stay as they are. Reword any that name the old values."))
    if kind == "labels":
        label = _("One on each line, from worst to best") if layer == "quality" else _("One on each line")
        lines = st.text_area(label, "\n".join(current) if was == "labels" else "")
        return [line for line in lines.splitlines() if line.strip()]
    if kind == "range":
        bounds = {"step": 1} | (current if was == "range" else ONE_TO_FIVE.to_data())
        labels = {"from": _("Lowest"), "to": _("Highest"), "step": _("In steps of")}
        return {
            key: column.number_input(label, value=float(bounds[key]), step=1.0, format="%g")
            for (key, label), column in zip(labels.items(), st.columns(3), strict=True)
        }
    return None


def _of_layer(tune: TuneState, layer: Layer) -> None:
    def apply() -> None:
        draft.edit(tune.draft, lambda latest: edits.set_value(latest, (layer, "values"), chosen))
        controls.close_dialog()

    chosen = ask(layer, edits.value_at(tune.rubric, (layer, "values")), ONE_TO_FIVE)
    actions.submit(_("Apply"), apply, on=layer)

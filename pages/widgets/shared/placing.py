"""Confirming the layer and the values of a notebook's scorers."""

from collections.abc import Iterable

import streamlit as st

from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.notebook import IGNORED
from sanso.domain.rubric import LAYERS, layer_title
from sanso.domain.scale_guess import YES_OR_NO, as_typed

_EXAMPLES = 6


def fields(notebook: Evaluation, names: Iterable[str], key: str) -> tuple[dict[str, str], dict[str, str]]:
    """Draw a row for each of these scorers. Gives the layers chosen, and the values typed with them."""
    choices = {str(layer): layer_title(layer) for layer in LAYERS} | {IGNORED: _("Leave out")}
    layers, values = {}, {}
    for name in names:
        scorer = notebook.scorers[name]
        offered = [layer for layer in choices if layer != "requirement" or scorer.can_be_requirement]
        likely = scorer.layer or ("requirement" if scorer.is_yes_no else None)
        seen = ", ".join(scorer.said[:_EXAMPLES])[:120] + (" …" if len(scorer.said) > _EXAMPLES else "")
        with st.container(horizontal=True, vertical_alignment="bottom", key=f"{key}-of-{name}"):
            layer = st.segmented_control(
                f"**{md(name)}** {md(seen)}",
                offered,
                default=likely if likely in offered else None,
                format_func=choices.__getitem__,
                key=f"{key} layer {notebook.run.id} {name}",
                width=400,
            )
            typed = as_typed(scorer.values)
            if scorer.values != YES_OR_NO:
                typed = st.text_input(
                    _("Values, from worst to best"),
                    typed,
                    key=f"{key} values {notebook.run.id} {name}",
                    placeholder=_("1-10, or poor, fair, good"),
                    width=260,
                )
        if layer:
            layers[name], values[name] = layer, typed
    return layers, values

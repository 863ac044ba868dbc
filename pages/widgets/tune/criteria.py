"""Adding and removing criteria, and all that a criterion has beside its text."""

from functools import partial

import streamlit as st

from pages.widgets.shared import actions, controls, draft, state
from pages.widgets.tune import values
from pages.widgets.tune.tune_state import TuneState
from sanso.base.i18n import _
from sanso.domain.rubric import LAYERS, Condition, Layer, Rubric, edits, layer_title, scale_of
from sanso.domain.works import input_fields
from sanso.workflows.drafting import values_of_input


def buttons(tune: TuneState, name: str) -> None:
    def remove() -> None:
        draft.edit(tune.draft, lambda latest: edits.remove_criterion(latest, name))

    controls.opener(_("Settings"), f"criterion {name}", icon=":material/settings:", size="small")
    actions.button(_("Remove"), remove, on=[tune.draft.key, name], icon=":material/delete:", size="small")


def dialogs(tune: TuneState) -> None:
    controls.dialog("add", _("Add a criterion"), partial(_add, tune), "small")
    for name in tune.rubric.criteria:
        controls.dialog(f"criterion {name}", tune.rubric.label(name), partial(_settings, tune, name), "small")


def _add(tune: TuneState) -> None:
    def add() -> None:
        def change(latest: Rubric) -> Rubric:
            added = edits.add_criterion(latest, layer, name, text)
            return edits.set_value(added, (layer, "criteria", name, "values"), own)

        draft.edit(tune.draft, change)
        state.choose(edit=name)
        controls.close_dialog()

    name, layer = st.text_input(_("Name"), placeholder="dialogue_quality").strip(), _layer("quality")
    own = _values(tune.rubric, layer, None)
    text = st.text_area(_("What the judge is asked"))
    actions.submit(_("Add"), add)


def _settings(tune: TuneState, name: str) -> None:
    def change(latest: Rubric) -> Rubric:
        latest = edits.move_criterion(latest, name, layer)
        for key, value in chosen.items():
            latest = edits.set_value(latest, (layer, "criteria", name, key), value)
        return edits.rename_criterion(latest, name, new_name)

    def apply() -> None:
        draft.edit(tune.draft, change)
        state.choose(edit=new_name)
        controls.close_dialog()

    rubric, criterion = tune.rubric, tune.rubric.criteria[name]
    left, right = st.columns(2)
    hint = _("The judge sees it, and MLflow stores scores under it.")
    new_name = left.text_input(_("Name"), name, help=hint).strip()
    label = right.text_input(_("Label"), criterion.label, help=_("Only readers see it."))
    layer, fields = _layer(rubric.layers[name]), input_fields(tune.source.works)
    written = edits.value_at(rubric, (rubric.layers[name], "criteria", name, "values"))
    chosen = {
        "label": label,
        "values": _values(rubric, layer, None if rubric.layers[name] == "requirement" else written),
        "inputs": _inputs(criterion.inputs, fields),
        "when": _when(tune, criterion.when, [*rubric.context, *fields]),
    }
    actions.submit(_("Apply"), apply, on=name)


def _layer(current: Layer) -> Layer:
    return st.segmented_control(_("Layer"), LAYERS, default=current, format_func=layer_title, required=True)


def _values(rubric: Rubric, layer: Layer, current: object) -> object:
    if layer == "requirement":
        return None
    return values.ask(layer, current, scale_of(layer, rubric.section(layer).values))


def _inputs(current: tuple[str, ...] | None, fields: list[str]) -> list[str] | None:
    if not st.checkbox(_("Its judge sees inputs of its own"), current is not None):
        return None
    return st.multiselect(
        _("Inputs that its judge sees"),
        list(dict.fromkeys([*fields, *(current or ())])),
        current,
        placeholder=_("none"),
        label_visibility="collapsed",
    )


def _when(tune: TuneState, current: Condition | None, fields: list[str]) -> dict[str, str | None] | None:
    """The input is picked and not typed, since a slip would turn the criterion off for every work."""
    left, right = st.columns(2, vertical_alignment="bottom")
    names = list(dict.fromkeys(["", *fields, *([current.input] if current else [])]))
    name = left.selectbox(
        _("Only for works with the input"),
        names,
        names.index(current.input if current else ""),
        format_func=lambda name: name or _("(every work)"),
    )
    if not name:
        return None
    was = current.equals if current and current.input == name else None
    known = list(dict.fromkeys(["", was or "", *values_of_input(tune.rubric, tune.source.works, name)]))
    equals = right.selectbox(
        _("equal to"),
        known,
        known.index(was or ""),
        format_func=lambda value: value or _("anything"),
        accept_new_options=True,
    )
    return {"input": name, "equals": equals}

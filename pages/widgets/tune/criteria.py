"""Adding, renaming, moving and removing criteria."""

from functools import partial

import streamlit as st

from pages.widgets.shared import controls, state
from pages.widgets.shared.draft import edit
from pages.widgets.shared.notices import guarded
from sanso.base.i18n import _
from sanso.domain.rubric import LAYERS, Layer, Rubric, edits, layer_title
from sanso.workflows.drafting import Draft


def buttons(draft: Draft, rubric: Rubric, name: str | None) -> None:
    st.button(
        _("Add a criterion"), icon=":material/add:", on_click=controls.open_dialog, args=["add"], size="small"
    )
    controls.dialog("add", _("Add a criterion"), partial(_add, draft), "small")
    if name is None:
        return
    st.button(
        _("Rename or move"),
        icon=":material/edit:",
        on_click=controls.open_dialog,
        args=["change"],
        size="small",
    )
    controls.dialog("change", rubric.label(name), partial(_change, draft, rubric, name), "small")
    remove = guarded(lambda: edit(draft, lambda latest: edits.remove_criterion(latest, name)))
    st.button(_("Remove"), icon=":material/delete:", on_click=remove, size="small")


def _layer(current: Layer) -> Layer:
    return st.segmented_control(_("Layer"), LAYERS, default=current, format_func=layer_title, required=True)


def _add(draft: Draft) -> None:
    with st.form("add", border=False):
        name, layer = st.text_input(_("Name"), placeholder="dialogue_quality"), _layer("quality")
        text = st.text_area(_("What the judge is asked"))
        if st.form_submit_button(_("Add"), type="primary"):
            edit(draft, lambda latest: edits.add_criterion(latest, layer, name, text))
            state.choose(edit=name.strip())
            controls.close_dialog()


def _change(draft: Draft, rubric: Rubric, name: str) -> None:
    criterion = rubric.criteria[name]
    with st.form(f"change {name}", border=False):
        new_name = st.text_input(
            _("Name"), name, help=_("The judge sees it, and MLflow stores scores under it.")
        )
        label = st.text_input(_("Label"), criterion.label, help=_("Only readers see it."))
        layer = _layer(rubric.layers[name])
        with st.container(horizontal=True):
            needs = st.text_input(
                _("Only for works with the input"), criterion.when.input if criterion.when else ""
            )
            equals = st.text_input(
                _("equal to"),
                criterion.when.equals or "" if criterion.when else "",
                placeholder=_("anything"),
            )
        if not st.form_submit_button(_("Apply"), type="primary"):
            return

    def change(latest: Rubric) -> Rubric:
        latest = edits.move_criterion(latest, name, layer)
        when = {"input": needs, "equals": equals} if needs.strip() else None
        for key, value in ("label", label), ("when", when):
            latest = edits.set_value(latest, (layer, "criteria", name, key), value)
        return edits.rename_criterion(latest, name, new_name)

    edit(draft, change)
    state.choose(edit=new_name.strip())
    controls.close_dialog()

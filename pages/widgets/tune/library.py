"""Whole rubrics: presets, saved versions, frozen judges, notebooks' judges and YAML."""

from functools import partial

import streamlit as st

from pages.widgets.shared import controls, data, frozen, model_picker, state, view
from pages.widgets.shared.draft import edit
from pages.widgets.shared.notices import md, toast
from pages.widgets.tune import notebook
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric, edits, from_yaml, preset_names, to_yaml
from sanso.files.text import decode
from sanso.store import registry
from sanso.store.runs import set_notes
from sanso.workflows.drafting import Draft
from sanso.workflows.rubrics import resolve_rubric


def buttons(draft: Draft, rubric: Rubric) -> None:
    for name, label, icon, title, body in (
        ("open", _("Open"), "folder_open", _("Open a rubric"), partial(_open, draft)),
        ("yaml", "YAML", "code", _("The rubric as YAML"), partial(_yaml, draft, rubric)),
        ("save", _("Save"), "save", _("Save a version in MLflow"), partial(_save, draft, rubric)),
    ):
        st.button(
            label,
            icon=f":material/{icon}:",
            key=f"rubric-{name}",
            type="tertiary",
            on_click=controls.open_dialog,
            args=[name],
        )
        controls.dialog(name, title, body, "medium" if name == "yaml" else "small")


def _replace(draft: Draft, rubric: Rubric) -> None:
    edit(draft, lambda _latest: rubric)
    controls.close_dialog()


def _open(draft: Draft) -> None:
    kinds = {_open_rubric: _("Rubric"), _fork: _("Frozen judge"), _adopt: _("Notebook run")}
    part, tab = controls.tabs(kinds, "open-from")
    with tab:
        part(draft)
    st.caption(_("The present draft stays in the history."))


def _fork(draft: Draft) -> None:
    if not (names := frozen.names()):
        st.info(_("No judge has been frozen yet."))
        return
    chosen = frozen.load(st.selectbox(_("Frozen judge"), names))
    st.caption(md(frozen.summary(chosen)))
    st.caption(_("A fork copies its rubric, model, parameters and choice of inputs. The frozen judge stays."))
    if st.button(_("Fork it"), type="primary"):
        judge, run = chosen.judge, data.require_run()
        if set(judge.inputs) != set(data.source(run).inputs):
            set_notes(state.store(), run.id, {"inputs": list(judge.inputs)})
        model_picker.use(judge.model, judge.parameters)
        _replace(draft, judge.rubric)


def _adopt(draft: Draft) -> None:
    if rubric := notebook.offer():
        _replace(draft, rubric)


def _open_rubric(draft: Draft) -> None:
    choices = {name: _("Preset: {name}", name=name) for name in preset_names()}
    for version in registry.saved_rubrics(state.store()):
        choices[str(version)] = " · ".join(
            filter(None, (str(version), view.local_time(version.saved), version.message))
        )
    picked = st.selectbox(_("A preset or a saved version"), list(choices), None, choices.__getitem__)
    file = st.file_uploader(_("Or import a YAML file"), ["yaml", "yml"], max_upload_size=5)
    if st.button(_("Use this rubric"), type="primary", disabled=not (picked or file)):
        _replace(
            draft,
            from_yaml(decode(file.getvalue(), file.name))
            if file
            else resolve_rubric(state.store(), picked or ""),
        )


def _yaml(draft: Draft, rubric: Rubric) -> None:
    # Kept for the session, so closing the dialog on a syntax error loses nothing.
    key = f"yaml {rubric.name} {rubric.digest}"
    text = st.text_area(
        "YAML", to_yaml(rubric), 480, key=key, persist_state="session", label_visibility="collapsed"
    )
    with st.container(horizontal=True):
        apply = st.button(_("Apply"), type="primary")
        st.download_button(
            _("Export"),
            to_yaml(rubric),
            f"{rubric.name}.yaml",
            "application/yaml",
            icon=":material/download:",
            on_click="ignore",
        )
    if apply:
        edited = from_yaml(text)
        del st.session_state[key]
        _replace(draft, edited)


def _save(draft: Draft, rubric: Rubric) -> None:
    with st.form("save", border=False):
        name = st.text_input(_("Name"), rubric.name)
        message = st.text_input(_("What changed"), placeholder=_("optional"))
        if st.form_submit_button(_("Save this version"), type="primary"):
            version = registry.save_rubric(state.store(), edits.set_value(rubric, ("name",), name), message)
            draft.edit(lambda latest: edits.set_value(latest, ("name",), name))
            toast(_("Saved as {name}.", name=version))
            controls.close_dialog()

"""Whole rubrics: presets, saved versions, frozen judges, notebooks' judges and YAML."""

from functools import partial

import streamlit as st

from pages.widgets.shared import actions, controls, draft, frozen, model_picker, state, view
from pages.widgets.shared.notices import md, toast
from pages.widgets.tune import notebook, yaml_box
from pages.widgets.tune.tune_state import TuneState
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric, preset_names
from sanso.workflows import drafting
from sanso.workflows.rubrics import resolve_rubric


def buttons(tune: TuneState) -> None:
    for name, label, icon, title, body in (
        ("open", _("Open"), "folder_open", _("Open a rubric"), _open),
        ("yaml", "YAML", "code", _("The rubric as YAML"), yaml_box.draw),
        ("save", _("Save"), "save", _("Save a version in MLflow"), _save),
    ):
        controls.opener(label, name, icon=f":material/{icon}:", type="tertiary")
        controls.dialog(name, title, partial(body, tune), "medium" if name == "yaml" else "small")


def _use(tune: TuneState, rubric: Rubric) -> None:
    draft.replace(tune.draft, rubric)
    controls.close_dialog()


def _open(tune: TuneState) -> None:
    kinds = {_open_rubric: _("Rubric"), _fork: _("Frozen judge"), _adopt: _("Notebook run")}
    part, tab = controls.tabs(kinds, "open-from", _adopt if tune.draft.start().origin == "unplaced" else None)
    with tab:
        part(tune)
    st.caption(_("The present draft stays in the history."))


def _fork(tune: TuneState) -> None:
    def fork() -> None:
        drafting.see_as(state.store(), tune.source, chosen.judge)
        model_picker.use(chosen.judge.model, chosen.judge.parameters)
        _use(tune, chosen.judge.rubric)

    if not (names := frozen.names()):
        st.info(_("No judge has been frozen yet."))
        return
    chosen = frozen.load(st.selectbox(_("Frozen judge"), names))
    st.caption(md(frozen.summary(chosen)))
    st.caption(_("A fork copies its rubric, model, parameters and choice of inputs. The frozen judge stays."))
    actions.submit(_("Fork it"), fork)


def _adopt(tune: TuneState) -> None:
    notebook.offer(partial(_use, tune))


def _open_rubric(tune: TuneState) -> None:
    def use() -> None:
        if file:
            _use(tune, drafting.uploaded_rubric(file.getvalue(), file.name))
        elif picked:
            _use(tune, resolve_rubric(state.store(), picked))

    choices = {name: _("Preset: {name}", name=name) for name in preset_names()}
    for version in drafting.saved_rubrics(state.store()):
        choices[str(version)] = " · ".join(
            filter(None, (str(version), view.local_time(version.saved), version.message))
        )
    picked = st.selectbox(_("A preset or a saved version"), list(choices), None, choices.__getitem__)
    file = st.file_uploader(_("Or import a YAML file"), ["yaml", "yml"], max_upload_size=5)
    actions.submit(_("Use this rubric"), use, disabled=not (picked or file))


def _save(tune: TuneState) -> None:
    def save() -> None:
        toast(
            _("Saved as {name}.", name=drafting.save(state.store(), tune.draft, tune.rubric, name, message))
        )
        controls.close_dialog()

    name = st.text_input(_("Name"), tune.rubric.name)
    message = st.text_input(_("What changed"), placeholder=_("optional"))
    actions.submit(_("Save this version"), save)

"""Which inputs judges see, and where the text is in traces of an unknown shape."""

import streamlit as st

from pages.widgets.shared import controls, state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric
from sanso.domain.runs import PickedFields
from sanso.domain.works import as_text, input_fields, loose
from sanso.store import picking
from sanso.store.runs import set_notes
from sanso.workflows.browsing import get_run
from sanso.workflows.works import Source


def visible_inputs(source: Source, rubric: Rubric) -> None:
    context = set(map(loose, rubric.context))
    fields = [name for name in input_fields(source.works) if loose(name) not in context]
    st.caption(
        _(
            "Judges see the text, the rubric's context fields, and the inputs ticked here. "
            "They never see a work's title, id or kind."
        )
    )
    if not fields:
        st.info(_("These works have no other inputs."))
    for name in fields:
        example = next((text for work in source.works if (text := as_text(work.inputs.get(name)))), "")

        def toggle(shown: bool, name: str = name) -> None:
            saved = get_run(state.store(), source.run.id).notes.get(
                "inputs"
            )  # a click before this one counts too
            latest = source.inputs if saved is None else saved
            chosen = [field for field in fields if (shown if field == name else field in latest)]
            set_notes(state.store(), source.run.id, {"inputs": chosen})

        label = f"**{md(name)}** :gray[{md(example[:110])}]" if example else f"**{md(name)}**"
        controls.bound(st.checkbox, label, f"input {source.run.id} {name}", name in source.inputs, toggle)


def pick_fields(source: Source) -> None:
    found = dict(picking.leaves(source.contents.example))
    labels = controls.distinct(
        {path: f"{'.'.join(map(str, path))}: {text[:70]}" for path, text in found.items()}
    )
    picked, paths = source.run.notes.get("fields") or {"text": [], "inputs": []}, list(found)
    st.caption(_("Sanso finds the text in the usual kinds of trace. For any other, say where it is."))
    with st.form(f"fields {source.run.id}", border=False):
        index = paths.index(tuple(picked["text"])) if tuple(picked["text"]) in found else None
        text = st.selectbox(_("The text to judge"), paths, index, labels.__getitem__)
        default = [tuple(path) for path in picked["inputs"] if tuple(path) in found]
        inputs = st.multiselect(
            _("Inputs"), paths, default, labels.__getitem__, placeholder=_("The whole request")
        )
        with st.container(horizontal=True):
            save, reset = (
                st.form_submit_button(_("Use these fields"), type="primary"),
                st.form_submit_button(_("Find them automatically")),
            )
    if save and text is None:
        st.error(_("Pick the field that holds the text."))
    elif save or reset:
        set_notes(
            state.store(),
            source.run.id,
            {
                "fields": PickedFields(text=list(text), inputs=[list(path) for path in inputs])
                if save and text
                else None
            },
        )
        set_notes(state.store(), source.run.id, {"inputs": None})
        st.rerun()

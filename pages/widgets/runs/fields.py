"""Which inputs judges see, and where the text is in traces of an unknown shape."""

from functools import partial

import streamlit as st

from pages.widgets.shared import actions, controls, state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric
from sanso.domain.works import clipped
from sanso.workflows import fields
from sanso.workflows.works import Source


def draw(source: Source, rubric: Rubric) -> None:
    if source.works:
        _inputs(source, rubric)
    if source.contents.example:
        unread = any(trace.reason == "unknown_shape" for trace in source.contents.unusable)
        with st.expander(_("Trace fields"), expanded=unread or bool(source.run.notes.get("fields"))):
            _trace_fields(source)


def _inputs(source: Source, rubric: Rubric) -> None:
    st.caption(
        _(
            "Judges see the text, the rubric's context fields, and the inputs ticked here, unless a "
            "criterion chooses its own. They never see a work's title, id or kind."
        )
    )
    found = fields.inputs_of(source, rubric)
    if not found:
        st.info(_("These works have no other inputs."))
    kinds = {"evidence": _("evidence"), "expectation": _("expectation"), "setting": _("how it was made")}
    for each in found:
        marks = [kinds[each.kind]] if each.kind else []
        if each.works < len(source.works):
            marks.append(_("{part:,} of {whole:,}", part=each.works, whole=len(source.works)))
        if each.named_by:
            marks.append(_("always seen by {names}", names=_(", ").join(each.named_by)))
        label = [f"**{md(each.name)}**", *(f":gray-badge[{md(mark)}]" for mark in marks)]
        if each.example:
            label.append(f":gray[{md(clipped(each.example, 160))}]")
        show = partial(fields.show_input, state.store(), source, each.name)
        controls.bound(st.checkbox, " ".join(label), f"input {source.run.id} {each.name}", each.shown, show)


def _trace_fields(source: Source) -> None:
    text, inputs = fields.picked_fields(source)
    found = dict.fromkeys(filter(None, [text, *inputs]), "") | fields.trace_fields(source)
    labels, names = {name: f"{name}: {clipped(value, 70)}" for name, value in found.items()}, list(found)
    store, key = state.store(), f"{source.run.id} {text} {inputs}"
    st.caption(_("Sanso finds the text in the usual kinds of trace. For any other, say where it is."))
    index = names.index(text) if text else None
    text = st.selectbox(_("The text to judge"), names, index, labels.__getitem__, key=f"text-field {key}")
    inputs = st.multiselect(
        _("Inputs"),
        names,
        inputs,
        labels.__getitem__,
        key=f"input-fields {key}",
        placeholder=_("The whole request"),
    )
    with st.container(horizontal=True):
        actions.submit(_("Use these fields"), lambda: fields.pick_fields(store, source, text, inputs), on=key)
        actions.button(_("Find them automatically"), lambda: fields.forget_fields(store, source), on=key)

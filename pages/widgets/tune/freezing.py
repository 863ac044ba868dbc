"""Freezing the draft with the chosen model."""

import streamlit as st

from core.actions.freezing import freeze
from core.i18n import _
from core.judge.model import upstream
from core.markup.reading import fields
from core.works import as_text

from .. import controls, data, frozen, model_picker, state, view
from ..notices import md, toast
from .bench import Bench


def button(bench: Bench) -> None:
    st.button(
        _("Freeze"),
        icon=":material/ac_unit:",
        on_click=controls.open_dialog,
        args=["freeze"],
        disabled=bench.provider is None,
    )
    controls.dialog("freeze", _("Freeze this judge"), lambda: _body(bench), "small")


def _body(bench: Bench) -> None:
    source, rubric = bench.source, bench.rubric
    judge = model_picker.judge_for(rubric, source)
    st.caption(
        _("A frozen judge never changes, so prompt versions can be compared fairly. It can be forked.")
    )
    facts = {
        _("Rubric"): f"{rubric.name} ({rubric.digest[:6]})",
        _("Judge model"): f"{judge.model} ({upstream(model_picker.provider(fresh=True).answerer)})",
        _("Parameters"): as_text(dict(judge.parameters) or None),
        _("Length limit"): as_text(rubric.checks.max_characters),
        _("Inputs that the judge sees"): ", ".join(dict.fromkeys([*judge.inputs, *rubric.context])),
        _("Inputs and context of these works"): f"{source.run.name} ({len(source.works):,})",
    }
    view.html(fields({name: value for name, value in facts.items() if value}), "to-freeze")
    with st.form("freeze", border=False):
        name = st.text_input(_("Name"), f"{rubric.name}-judge")
        if st.form_submit_button(_("Freeze it"), type="primary"):
            done = freeze(state.store(), source, judge, name.strip())
            data.refresh()
            toast(_("Frozen as {name}: {standing}.", name=done.name, standing=done.standing))
            controls.close_dialog()
    if names := frozen.names():
        st.caption(md(_("Already frozen: {names}", names=", ".join(names))))

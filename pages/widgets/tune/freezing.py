"""Freezing the draft with the chosen model."""

import streamlit as st

from pages.widgets.shared import actions, controls, data, frozen, model_picker, state, view
from pages.widgets.shared.notices import md, toast
from pages.widgets.tune import publishing
from pages.widgets.tune.tune_state import TuneState
from sanso.base.i18n import _
from sanso.domain.works import as_text
from sanso.views.scores.reading import fields
from sanso.workflows.freezing import freeze


def button(tune: TuneState) -> None:
    controls.opener(_("Freeze"), "freeze", icon=":material/ac_unit:", disabled=tune.provider is None)
    controls.dialog("freeze", _("Freeze this judge"), lambda: _body(tune), "small")
    publishing.dialog()


def _body(tune: TuneState) -> None:
    source, rubric = tune.source, tune.rubric
    judge = model_picker.judge_for(rubric, source)
    st.caption(
        _("A frozen judge never changes, so prompt versions can be compared fairly. It can be forked.")
    )
    facts = {
        _("Rubric"): f"{rubric.name} ({rubric.digest[:6]})",
        _("Judge model"): f"{judge.model} ({model_picker.provider(fresh=True).identity})",
        _("Parameters"): as_text(dict(judge.parameters) or None),
        _("Length limit"): as_text(rubric.checks.max_characters),
        _("Inputs that the judge sees"): ", ".join(dict.fromkeys([*judge.inputs, *rubric.context])),
        _("Inputs and context of these works"): f"{source.run.name} ({len(source.works):,})",
    }
    view.html(fields({name: value for name, value in facts.items() if value}), "to-freeze")
    name = st.text_input(_("Name"), f"{rubric.name}-judge")

    def freeze_it() -> None:
        done = freeze(state.store(), source, judge, name.strip())
        data.refresh()
        toast(_("Frozen as {name}: {standing}.", name=done.name, standing=done.standing))
        controls.close_dialog()

    actions.submit(_("Freeze it"), freeze_it)
    if names := frozen.names():
        st.caption(md(_("Already frozen: {names}", names=", ".join(names))))
        controls.opener(_("Publish…"), publishing.DIALOG, icon=":material/publish:")

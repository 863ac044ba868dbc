"""Tune: the rubric beside what it does to the scores."""

import streamlit as st

from pages.widgets.shared import controls, data, evaluate, model_picker
from pages.widgets.shared.notices import md
from pages.widgets.tune import editor, freezing, history, library, results, running, selection, tune_state
from sanso.base import settings
from sanso.base.i18n import _

source = data.source(data.require_run())
source.require_works()
tune = tune_state.load(source)
with st.container(key="notices-of-preview"):
    too_large = running.start_if_wanted(tune)  # first, so that drawing overlaps the calls

widths, writable = [9, 12], not settings.read_only()
left, right = st.columns(widths, gap="medium", vertical_alignment="center")
with left.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
    st.markdown(f"**{md(tune.rubric.name)}**", width="stretch", wrap=False)
    if writable:
        history.undo_buttons(tune)
        library.buttons(tune.draft, tune.rubric)
with right.container(horizontal=True, vertical_alignment="center", gap="small"):
    selection.chooser(source, len(tune.works))
    if writable:
        no_model = tune.provider is None
        st.button(_("Preview"), icon=":material/play_arrow:", on_click=running.want, disabled=no_model)
        st.space("stretch")
        freezing.button(tune)
        st.button(
            _("Evaluate"),
            icon=":material/done_all:",
            type="primary",
            on_click=controls.open_dialog,
            args=["evaluate"],
            disabled=no_model,
        )
        evaluate.dialog(source, model_picker.judge_for(tune.rubric, source), tune.repeats)

left, right = st.columns(widths, gap="medium")
with left.container(key="pane-rubric", height=740, border=False, gap="small"):
    editor.draw(tune.draft, tune.rubric)
with right.container(key="pane-results", height=740, border=False, gap="xsmall"):
    results.draw(tune, too_large)

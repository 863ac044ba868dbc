"""Tune: the rubric beside what it does to the scores."""

from functools import partial

import streamlit as st

from pages.widgets.shared import actions, controls, data, evaluate, model_picker
from pages.widgets.tune import (
    editor,
    freezing,
    history,
    library,
    outline,
    results,
    running,
    selection,
    tune_state,
)
from sanso.base import settings
from sanso.base.i18n import _

source = data.source(data.require_run())
source.require_works()
tune = tune_state.load(source)
actions.whole(partial(running.start_if_wanted, tune))  # first, so that drawing overlaps the calls

writable = not settings.read_only()
left, right = st.columns([10, 12], gap="medium")
with left:
    if writable:
        with st.container(horizontal=True, vertical_alignment="center", gap="small", key="toolbar-rubric"):
            history.undo_buttons(tune)
            st.space("stretch")
            library.buttons(tune)
    with st.container(key="pane-rubric", height=740, border=False, gap="xsmall"):
        outline_place = st.container()
        problem_place = editor.draw(tune)
with right:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="toolbar-results"):
        selection.chooser(source, len(tune.works))
        if writable:
            idle = tune.provider is None or not tune.rubric.layers
            actions.button(_("Preview"), running.want, icon=":material/play_arrow:", disabled=idle)
            st.space("stretch")
            freezing.button(tune)
            controls.opener(
                _("Evaluate"), "evaluate", icon=":material/done_all:", type="primary", disabled=idle
            )
            evaluate.dialog(source, model_picker.judge_for(tune.rubric, source), tune.repeats)
    with st.container(key="pane-results", height=740, border=False, gap="xsmall"):
        results.draw(tune)
outline.draw(tune, outline_place, problem_place)  # last, since it sums up the results

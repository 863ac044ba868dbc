"""Tune: the rubric beside what it does to the scores."""

import streamlit as st

from core import settings
from core.i18n import _
from pages.widgets import controls, data, evaluate, model_picker
from pages.widgets.notices import md
from pages.widgets.tune import bench as workbench
from pages.widgets.tune import editor, freezing, history, library, results, running, selection

source = data.source(data.require_run())
source.require_works()
bench = workbench.load(source)
with st.container(key="notices-of-preview"):
    too_large = running.start_if_wanted(bench)  # first, so that drawing overlaps the calls

widths, writable = [9, 12], not settings.read_only()
left, right = st.columns(widths, gap="medium", vertical_alignment="center")
with left.container(horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
    st.markdown(f"**{md(bench.rubric.name)}**", width="stretch", wrap=False)
    if writable:
        history.undo_buttons(bench)
        library.buttons(bench.draft, bench.rubric)
with right.container(horizontal=True, vertical_alignment="center", gap="small"):
    selection.chooser(source, len(bench.works))
    if writable:
        no_model = bench.provider is None
        st.button(_("Preview"), icon=":material/play_arrow:", on_click=running.want, disabled=no_model)
        st.space("stretch")
        freezing.button(bench)
        st.button(
            _("Evaluate"),
            icon=":material/done_all:",
            type="primary",
            on_click=controls.open_dialog,
            args=["evaluate"],
            disabled=no_model,
        )
        evaluate.dialog(source, model_picker.judge_for(bench.rubric, source), bench.repeats)

left, right = st.columns(widths, gap="medium")
with left.container(key="pane-rubric", height=740, border=False, gap="small"):
    editor.draw(bench.draft, bench.rubric)
with right.container(key="pane-results", height=740, border=False, gap="xsmall"):
    results.draw(bench, too_large)

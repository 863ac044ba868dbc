"""Runs: find a run, read its works, and set what judges get to see."""

import streamlit as st

from pages.widgets.runs import browser, fields, importing, references, selecting, works
from pages.widgets.shared import controls, data, draft, evaluations
from pages.widgets.shared.notices import md
from sanso.base import settings
from sanso.base.i18n import _, ngettext

writable = not settings.read_only()
with st.container(horizontal=True, vertical_alignment="center"):
    st.title(_("Runs"))
    if writable:
        controls.opener(_("Import works"), "import", icon=":material/upload:")
        importing.import_dialog()
        selecting.button()
with st.container():
    browser.draw()

if run := data.current_run():
    with st.container(horizontal=True, vertical_alignment="center"):
        st.header(md(run.name))
        st.caption(" · ".join(evaluations.mlflow_links(run)), width="content")
        st.page_link("pages/tune.py", label=_("Tune a rubric on this run"), icon=":material/arrow_forward:")
    source = data.source(run, meanwhile=works.first_ones)
    rubric = draft.for_source(source).history().head.rubric
    with st.container():
        works.unusable(source)
        if lost := len(source.lost_references):
            st.warning(
                ngettext(
                    "{n} attached reference run was deleted.",
                    "{n} attached reference runs were deleted.",
                    lost,
                )
            )
    labels = {"works": _("Works")} if source.works else {}
    if writable and (source.works or source.contents.example):
        labels["inputs"] = _("What judges see")
    if writable and source.works:
        labels["references"] = _("Reference works")
    if not labels:
        source.require_works()
    name, tab = controls.tabs(labels, "run-tab")
    with tab:
        match name:
            case "works":
                works.draw(source, rubric)
            case "inputs":
                fields.draw(source, rubric)
            case "references":
                references.draw(source, rubric)

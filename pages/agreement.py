"""Agreement: the judge's scores against people's ratings."""

import streamlit as st

from pages.widgets.agreement import figures
from pages.widgets.shared import annotation_cache, controls, data, evaluations, files, view
from sanso.base import settings
from sanso.base.i18n import _
from sanso.views.agreement.markup import agreement_tables

source = data.source(data.require_run())
figures.follow_edit_link(source)
try:
    evaluation = evaluations.pick(_("Agreement"))
except data.NothingToShow:
    files.import_button(source)  # ratings may come before any evaluation
    raise
annotations = annotation_cache.of(source)
calibration = annotation_cache.calibration(evaluation, annotations)

with st.container(horizontal=True, vertical_alignment="center", gap="small"):
    counts = _(
        "Works: {works:,} · raters: {raters:,} · ratings: {ratings:,}",
        works=calibration.works,
        raters=calibration.raters,
        ratings=calibration.ratings,
    )
    st.markdown("**" + (counts if calibration.works else _("Not yet calibrated")) + "**", width="stretch")
    files.import_button(source)
    files.export_button(evaluation)
with st.container():
    figures.notes(calibration)

if not calibration.works:
    st.info(_("No judged work has a rating yet. Rate some, or import ratings, to check the judge."))
    if not settings.read_only():
        st.page_link("pages/rate.py", label=_("Go to Rate"), icon=":material/arrow_forward:")
    raise data.NothingToShow

labels = {"criteria": _("By criterion"), "held": _("Held-out works"), "audits": _("Audits")}
name, tab = controls.tabs(labels, "agreement-tab")
with tab:
    if name == "held":
        figures.held_out(calibration)
    elif name == "audits":
        figures.audits(calibration)
    else:
        tables = agreement_tables(calibration.criteria, evaluation.rubric, figures.picked(calibration))
        view.html(tables, "agreement", lambda choice: figures.pick(choice["criterion"]))
        st.caption(
            _(
                "Against each work's mean rating, with 95% intervals. Bias above 0: the judge scores higher. "
                "Kappa is quadratic-weighted. Raters' alpha is how well people agree with each other: "
                "where it is low, no judge can do well."
            )
        )
        figures.detail(calibration)
figures.audit_dialog(evaluation, annotations)

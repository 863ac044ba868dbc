"""Agreement: the judge's scores against people's ratings."""

import streamlit as st

from pages.widgets.agreement import choosing, figures, links
from pages.widgets.shared import annotation_cache, controls, data, draft, evaluations, files
from sanso.base import settings
from sanso.base.i18n import _

source = data.source(data.require_run())
try:
    evaluation = evaluations.pick(_("Agreement"))
except data.NothingToShow:
    files.import_button(
        source, draft.for_source(source).history().head.rubric
    )  # ratings may come before any evaluation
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
    files.import_button(source, evaluation.rubric)
    files.export_button(evaluation)
with st.container():
    figures.notes(calibration)
    links.draw(annotations, evaluation.rubric)

if not calibration.works:
    st.info(_("No work has both a verdict and a rating yet."))
    if not settings.read_only():
        st.page_link("pages/rate.py", label=_("Go to Rate"), icon=":material/arrow_forward:")
    raise data.NothingToShow

labels = {
    "criteria": _("By criterion"),
    "judges": _("Choose a judge"),
    "held": _("Held-out works"),
    "audits": _("Audits"),
}
name, tab = controls.tabs(labels, "agreement-tab")
with tab:
    if name == "held":
        figures.held_out(calibration)
    elif name == "audits":
        figures.audits(calibration)
    elif name == "judges":
        choosing.draw(evaluation, annotations)
    else:
        figures.by_criterion(calibration)
figures.audit_dialog(evaluation, annotations)

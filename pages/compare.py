"""Compare: did the new prompt do better, before the same judge?"""

import streamlit as st

from pages.widgets.compare import editing, landing, picking, rejudging, result
from pages.widgets.shared import data, view
from pages.widgets.shared.notices import md
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.works import counted
from sanso.views.comparison.markup import answer, difference_list

run = data.require_run()
heading, picker = st.columns([1, 5], vertical_alignment="center")
heading.title(_("Compare"))
with st.container(key="notices-of-job"):
    landing.follow()
toolbar = picker.container(horizontal=True, vertical_alignment="center", gap="small")
with toolbar:
    runs = picking.versions(run)
    pairing = st.container(width="content")
    if not settings.read_only():
        editing.button(runs)

if len(runs) < 2:
    if settings.read_only():
        st.info(_("Pick two or more versions above."))
    else:
        st.info(_("Pick two or more versions above, or edit the prompt to make a new one."))
    picking.offer_own_evaluations(run)
    raise data.NothingToShow

if unjudged := [other.name for other in runs if not other.is_evaluation]:
    with pairing:
        picking.pairing_control([counted(data.source(other).works) for other in runs])
    if settings.read_only():
        st.info(md(_("These have not been judged: {names}", names=", ".join(unjudged))))
    else:
        st.info(md(_("Judge these first, with one judge for all: {names}", names=", ".join(unjudged))))
    rejudging.offer(runs, _("Judge and compare"))
    raise data.NothingToShow

evaluations = [data.evaluation(other.id) for other in runs]
with pairing:
    picking.pairing_control([counted(evaluation.works) for evaluation in evaluations])
comparisons = picking.comparisons(evaluations)
if all(each.same_works for each in comparisons):
    result.same_works(evaluations)
comparison = result.pick(comparisons)
view.html(answer(comparison), "answer")
result.provenance(comparison)
if comparison.kind == "refused":
    rejudging.offer(runs, _("Re-judge alike"))
    st.subheader(_("How the judges differ"))
    view.html(difference_list(comparison), "differences")
else:
    if not settings.read_only():
        with st.container(horizontal=True, vertical_alignment="center"):
            editing.offer_more_inputs(comparison)
            rejudging.offer_retry(evaluations)
    result.draw(comparison)

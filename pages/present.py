"""Present: the report for stakeholders, exactly as it downloads."""

import streamlit as st

from pages.widgets.compare import landing, rejudging
from pages.widgets.present import picking, preview, saving
from pages.widgets.shared import data, evaluations
from sanso.base.i18n import _

with st.container(key="notices-of-job"):
    landing.follow()
subject = picking.chosen(data.require_run())
if subject is None:
    evaluations.pick(_("Present"))  # says how to get an evaluation
    raise data.NothingToShow
if preview.is_arriving():
    preview.forget()
    saving.forget()

with st.container(horizontal=True, vertical_alignment="center"):
    st.title(_("Present"))
    disclosure = preview.options()
    saving.button()
    if subject.baseline:
        picking.pairing(subject)
        rejudging.offer_retry([data.evaluation(run.id) for run in subject.compared])
    else:
        evaluations.offer_retry(data.evaluation(subject.run.id))
with st.container(horizontal=True):
    picking.draw(subject)
saving.deliver(preview.show(preview.frame(), subject, disclosure), subject.run)

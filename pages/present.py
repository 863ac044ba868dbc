"""Present: the report for stakeholders, exactly as it downloads."""

import streamlit as st

from pages.widgets.present import picking, preview
from pages.widgets.shared import data, evaluations
from sanso.base.i18n import _

subject = picking.chosen(data.require_run())
if subject is None:
    evaluations.pick(_("Present"))  # says how to get an evaluation
    raise data.NothingToShow
if picking.is_arriving():
    preview.forget()

toolbar = st.container(horizontal=True, vertical_alignment="center")
with toolbar:
    st.title(_("Present"), width="content")
    picking.draw(subject)
    disclosure = preview.options()
frame = preview.frame()
with toolbar:
    preview.download(preview.show(frame, subject, disclosure), subject)

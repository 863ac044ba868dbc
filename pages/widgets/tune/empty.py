"""What Tune offers while the rubric has no criterion."""

import streamlit as st

from pages.widgets.shared import controls
from pages.widgets.shared.notices import md
from pages.widgets.tune import first_draft
from pages.widgets.tune.tune_state import TuneState
from sanso.base import settings
from sanso.base.i18n import _


def draw(tune: TuneState) -> None:
    if settings.read_only():
        st.info(_("The rubric has no criteria."))
        return
    if (start := tune.draft.start()).origin == "unplaced":
        told = _("To start from the judges of {run}, choose their layers under Open.", run=start.name)
        st.info(md(told))
    else:
        st.info(_("The rubric has no criteria. Have a model draft them, add one, or open a rubric."))
    with st.container(horizontal=True, gap="small"):
        first_draft.button(tune, primary=True)
        controls.opener(_("Add a criterion"), "add", icon=":material/add:")
        controls.opener(_("Open a rubric"), "open", icon=":material/folder_open:")

"""Rate: read a work and score it, before seeing what the judge said."""

import streamlit as st

from core import settings
from core.i18n import _
from pages.widgets import data
from pages.widgets.calibrate import desk as rating_desk
from pages.widgets.calibrate import rater

if settings.read_only():
    st.title(_("Rate"))
    st.info(_("Sanso is in read-only mode: it writes nothing and calls no model."))
    raise data.NothingToShow

source = data.source(data.require_run())
source.require_works()

if not (name := rater.current()):
    st.title(_("Rate"))
    st.write(
        _(
            "Score works yourself, to find out whether the judge can be trusted. Its scores stay hidden "
            "until you have answered. Everyone gets the works in the same order; stop whenever you like."
        )
    )
    rater.ask(_("Start rating"))
    raise data.NothingToShow

desk = rating_desk.load(source, name)
rating_desk.toolbar(desk)
if not desk.rubric.criteria:
    st.info(_("The rubric has no criteria. Add one first."))
elif desk.position < len(desk.queue):
    rating_desk.draw(desk)
else:
    st.success(_("You have rated every work."))
    st.page_link("pages/agreement.py", label=_("See the agreement"), icon=":material/arrow_forward:")

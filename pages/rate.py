"""Rate: read a work and score it, before seeing what the judge said."""

import streamlit as st

from pages.widgets.rate import session as rating_session
from pages.widgets.shared import data, rater
from sanso.base import settings
from sanso.base.i18n import _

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

session = rating_session.load(source, name)
rating_session.toolbar(session)
if not session.rubric.criteria:
    st.info(_("The rubric has no criteria. Add one first."))
elif session.position < len(session.queue):
    rating_session.draw(session)
else:
    rating_session.finished(session)

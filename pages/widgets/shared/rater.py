"""Who is rating in this tab."""

import streamlit as st

from pages.widgets.shared.notices import guarded
from sanso.base.i18n import _
from sanso.domain.ratings import MAX_RATER, rater_name
from sanso.workflows import drafting


def signed_in() -> str:
    return str(st.user.get("email") or st.user.get("sub") or "")[:MAX_RATER]


def current() -> str:
    """Empty until they have said. The last name is only offered: someone else may be at the keyboard."""
    return signed_in() or str(st.session_state.get("rater", ""))


def ask(button: str) -> None:
    with st.form("who-rates", border=False, width=420):
        st.text_input(
            _("Your name"),
            drafting.recall("rater", ""),
            key="rater-typed",
            help=_("It is saved with your ratings. Use the same name each time."),
        )
        st.form_submit_button(button, type="primary", on_click=guarded(_take))


def forget() -> None:
    st.session_state["rater"] = ""


def _take() -> None:
    st.session_state["rater"] = rater_name(st.session_state["rater-typed"])
    drafting.remember("rater", st.session_state["rater"])

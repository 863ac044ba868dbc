"""Who is rating in this tab."""

from urllib.parse import quote, unquote

import streamlit as st

from pages.widgets.shared import actions, state
from sanso.base.i18n import _
from sanso.domain.ratings import MAX_RATER, rater_name

_COOKIE, _YEAR = "sanso-rater", 365 * 24 * 3600


def current() -> str:
    """Empty until they have said. The browser's last name is only offered: someone else may be using it."""
    if name := str(st.session_state.get("rater", "")):
        cookie = f"{_COOKIE}={quote(name, safe='')}; max-age={_YEAR}; path=/; samesite=strict"
        st.html(
            f'<i class="unseen"></i><script>document.cookie = "{cookie}"</script>',
            unsafe_allow_javascript=True,
        )
    return state.user()[:MAX_RATER] or name


def ask(button: str) -> None:
    last = "" if "rater" in st.session_state else unquote(st.context.cookies.get(_COOKIE, ""))
    with actions.form("who-rates", width=420):
        hint = _("It is saved with your ratings. Use the same name each time.")
        typed = st.text_input(_("Your name"), last, help=hint)
        actions.submit(button, lambda: st.session_state.update(rater=rater_name(typed)))


def forget() -> None:
    st.session_state["rater"] = ""

"""Who may use the dashboard."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from pages.widgets.shared import data
from pages.widgets.shared.notices import md
from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _

_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def require_access() -> None:
    """Serving other computers takes sign-in or read-only mode, since any visitor could spend the keys."""
    if st.secrets.load_if_toml_exists() and "auth" in st.secrets:
        if not st.user.is_logged_in:
            _offer_sign_in(st.secrets["auth"])
            raise data.NothingToShow
    elif st.get_option("server.address") not in _LOOPBACK and not settings.read_only():
        raise SansoError(
            _("Sanso is listening for other computers. Set up Streamlit's sign-in, or SANSO_READ_ONLY=1.")
        )


def _offer_sign_in(auth: Mapping[str, Any]) -> None:
    """A button for `[auth]` if it names a provider, and one for each section such as `[auth.google]`."""
    named = [
        name for name, section in auth.items() if isinstance(section, Mapping) and "client_id" in section
    ]
    if "client_id" in auth or not named:
        st.button(_("Sign in"), on_click=st.login, type="primary")
    for name in named:
        st.button(md(_("Sign in with {name}", name=name)), on_click=st.login, args=[name], type="primary")

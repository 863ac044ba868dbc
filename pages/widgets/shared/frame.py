"""What surrounds every page: language, styles, access, notices and the URL."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from pages.widgets.shared import actions, data, notices, preload, state
from pages.widgets.shared.access import require_access
from sanso.base import i18n
from sanso.base.errors import SansoError
from sanso.views.shared.elements import stylesheet

_HERE = Path(__file__).parent


def begin() -> None:
    st.set_page_config(
        page_title="Sanso", page_icon=_HERE / "icon.svg", layout="wide", initial_sidebar_state=250
    )
    st.logo(_HERE / "logo.svg", icon_image=_HERE / "icon.svg")
    st.html(_styles())
    i18n.use_fallback(_session_language)
    state.read_url()
    actions.begin()


def show(sidebar: Callable[[], None], page: Callable[[], None]) -> None:
    top, body = st.container(key="notices"), st.container()
    st.session_state["dialog-drawn"] = False
    try:
        with body, suppress(data.NothingToShow):
            require_access()
            sidebar()
            page()
    except SansoError as error:
        top.error(notices.md(error), icon=":material/error:")
    if not st.session_state["dialog-drawn"]:
        st.session_state["dialog"] = None  # left over from another page
        with top:
            notices.draw()
    state.write_url()
    actions.end()
    preload.the_rest()


def _session_language() -> str:
    """The user's switch, or else the browser's language. Callbacks and fragments need it too."""
    if get_script_run_ctx(suppress_warning=True) is None:
        return "en"
    wanted = st.session_state.get("language") or (st.context.locale or "en")[:2]
    return wanted if wanted in i18n.LANGUAGES else "en"


@cache
def _styles() -> str:
    return f"<style>{stylesheet()}{(_HERE / 'page.css').read_text(encoding='utf-8')}</style>"

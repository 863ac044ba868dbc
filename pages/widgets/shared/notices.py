"""Messages to the user, also from callbacks, which run before the page is drawn."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from sanso.base.errors import SansoError
from sanso.base.markdown import INLINE_SYNTAX

_SECONDS = 8
# No more than is needed, because screen readers get labels with the backslashes in.
_SYNTAX = re.compile(INLINE_SYNTAX + r"|:(?=[^\s/]|//)|(?<=www)\.|^[-+=]|^\d+[.)]")
# Streamlit turns :name: into an emoji or icon, and -> into an arrow, even when they are escaped.
_SHORTCODE = re.compile(r"(:(?=[\w/+-]+:)|(?<!\S)(?:<(?=->?\s|=\s)|[->~](?=[->=]\s)))")


def md(text: object) -> str:
    """Make text inert in a label, caption or alert, all of which render Markdown."""
    joined = _SHORTCODE.sub("\\1\u2060", " ".join(str(text).splitlines()).strip())
    return _SYNTAX.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", joined)


def warn(message: str) -> None:
    """Show this at the top of the page, or of the open dialog."""
    st.session_state.setdefault("notices", {})[message] = time.monotonic()


def clear() -> None:
    st.session_state["notices"] = {}


def toast(message: str) -> None:
    st.session_state.setdefault("toasts", []).append(message)


def draw() -> None:
    # A running job redraws the page, so a notice stays for a while and not just for one redraw.
    posted = st.session_state.get("notices", {})
    st.session_state["notices"] = {
        text: at for text, at in posted.items() if time.monotonic() - at < _SECONDS
    }
    for message in posted:
        st.error(md(message), icon=":material/error:")
    for message in st.session_state.pop("toasts", []):
        st.toast(md(message))


@contextmanager
def errors_shown() -> Iterator[None]:
    """Show a failure in place, and go on with the rest of the page."""
    try:
        yield
    except SansoError as error:
        st.error(md(error), icon=":material/error:")

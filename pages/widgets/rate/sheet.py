"""A form that is filled in by keyboard or mouse, and sent whole."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st
from markupsafe import Markup

from pages.widgets.shared import actions

_sheet = st.components.v2.component(
    "sanso_sheet", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"), isolate_styles=False
)


def draw(form: Markup, key: str, on_send: Callable[[dict[str, str]], None]) -> None:
    """Until it is saved, the browser keeps what was entered under `key`."""
    token = actions.offer(on_send, key, str(form))
    _sheet(key=key, data={"html": str(form), "token": token, "keep": key, "receipt": actions.receipt()})

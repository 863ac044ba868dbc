"""A text box whose commits are actions, so they keep their order among the user's clicks."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from pages.widgets.shared import actions
from sanso.base.i18n import _

_textbox = st.components.v2.component(
    "sanso_textbox", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"), isolate_styles=False
)


def draw(
    label: str,
    value: str,
    on_commit: Callable[[str, str], object],
    on: object,
    file: str = "",
    placeholder: str = "",
) -> None:
    """`on_commit` gets the new text, and the text that was typed over. `on` is as in `actions.button`.

    With a `file` name, what the box holds can be exported.
    """
    token = actions.offer(lambda sent: on_commit(sent["text"], sent["was"]), "text", on)
    data: dict[str, object] = {"label": label, "value": value, "placeholder": placeholder}
    data |= {"token": token, "receipt": actions.receipt()}
    data |= {"file": file, "export": _("Export"), "hint": "" if file else _("Ctrl+Enter commits")}
    _textbox(key=f"textbox-{token}", data=data)

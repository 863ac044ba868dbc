"""The whole rubric as YAML, to edit or export."""

from typing import NamedTuple

import streamlit as st

from pages.widgets.shared import actions, controls, draft, textbox
from pages.widgets.tune.tune_state import TuneState
from sanso.base.i18n import _
from sanso.domain.rubric import from_yaml, to_yaml


class _Typed(NamedTuple):
    text: str
    opening: int
    """Which opening of the dialog it was typed in. Any later one shows the rubric, and only offers this."""


def draw(tune: TuneState) -> None:
    key, opening, written = f"yaml {tune.draft.key}", controls.openings(), to_yaml(tune.rubric)
    typed: _Typed | None = st.session_state.get(key)
    text = typed.text if typed and typed.opening == opening else written

    def keep(new: str, _was: str = "") -> None:
        st.session_state[key] = _Typed(new, opening)

    def apply() -> None:
        if text != written:
            draft.replace(tune.draft, from_yaml(text))
            del st.session_state[key]
        controls.close_dialog()

    with st.container(key="yaml"):
        textbox.draw("YAML", text, keep, [key, opening], file=f"{tune.rubric.name}.yaml")
    with st.container(horizontal=True):
        actions.submit(_("Apply"), apply)
        if typed and typed.text != text:
            actions.button(
                _("Bring back the text that was not applied"), lambda: keep(typed.text), on=opening
            )

"""Downloading the report as it is once every earlier click has been applied.

`st.download_button` would give the file of the last redraw, with the texts that were unticked since.
"""

import re
import uuid
from pathlib import Path

import streamlit as st

from pages.widgets.shared import actions
from sanso.base.i18n import _
from sanso.domain.runs import Run
from sanso.workflows.report import file_content

_save = st.components.v2.component(
    "sanso_save", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"), isolate_styles=False
)


def button() -> None:
    actions.button(_("Download"), _ask, type="primary", icon=":material/download:")


def deliver(html: str, run: Run) -> None:
    """Hand the file to the browser, if it was asked for."""
    if asked := st.session_state.get("download"):
        name = re.sub(r"\W+", "-", run.name.partition(" · ")[0]).strip("-")[:60]
        token = actions.offer(lambda _value: forget(), asked)
        _save(data={"token": token, "name": f"report-{name}.html", "content": file_content(html).decode()})


def forget() -> None:
    st.session_state["download"] = None


def _ask() -> None:
    st.session_state["download"] = uuid.uuid4().hex

"""The sidebar: the run, the judge model, running jobs and the connection."""

import streamlit as st

from pages.widgets.shared import actions, controls, data, jobs, model_picker, state
from pages.widgets.shared.notices import md
from sanso.base import i18n, settings
from sanso.base.errors import redact
from sanso.base.i18n import _
from sanso.domain.runs import Run
from sanso.workflows.browsing import typed_uri
from sanso.workflows.sample.install import install_once


def draw(blind: bool) -> None:
    """`blind` hides the run's name, which could tell a rater the prompt version."""
    with st.sidebar:
        # The connection is drawn first and shown last, so it is still there when MLflow is not.
        main, footer = st.container(), st.container()
        with footer:
            if not blind:
                st.divider()
            _footer()
    controls.dialog("connect", _("Connect to MLflow"), _connect, "small")
    with st.spinner(_("Opening MLflow…")):
        install_once(state.store())
    with main:
        run = data.resolve_run()
        if run and not blind:
            _run(run)
        if not (settings.read_only() or blind):
            model_picker.summary()
            jobs.board()
    controls.dialog("model", _("Judge model"), model_picker.choose)


def _run(run: Run) -> None:
    choices = {other.id: other.name for other in data.sources_in(run.experiment_id)}
    controls.select(_("Run"), "sidebar-run", choices | {run.id: run.name}, run.id, state.choose_run)
    st.caption(md(data.experiments().get(run.experiment_id, "")))


def _footer() -> None:
    address = settings.tracking_uri() or state.typed_address()
    st.caption(md(_("MLflow: {address}", address=redact(address) if address else _("embedded"))))
    if settings.read_only():
        st.badge(_("Read-only"), icon=":material/lock:", color="gray")
    with st.container(horizontal=True, gap="small"):
        # The environment's credentials are for its own address, and must not follow a typed one.
        if not (settings.tracking_uri() or settings.read_only()):
            controls.opener(_("Connect"), "connect", icon=":material/cable:", size="small")
        actions.button(_("Refresh"), data.reread_everything, icon=":material/refresh:", size="small")
    controls.bound(
        st.segmented_control,
        "Language",
        "language-switch",
        i18n.current(),
        lambda code: st.session_state.update(language=code),
        options=list(i18n.LANGUAGES),
        format_func=i18n.LANGUAGES.get,
        required=True,
        label_visibility="collapsed",
    )


def _connect() -> None:
    def switch(uri: str | None) -> None:
        state.switch_store(uri)
        controls.close_dialog()

    address = st.text_input(_("Address"), state.typed_address() or "", placeholder="http://localhost:5000")
    st.caption(_("A server, a database URI or an SQLite file. The sample is never written there."))
    actions.submit(_("Connect"), lambda: switch(typed_uri(address)), key="connect-to")
    if state.typed_address():
        actions.button(_("Back to the embedded store"), lambda: switch(None))

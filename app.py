"""Navigation and the shared sidebar."""

import streamlit as st

from core import settings

settings.fail_fast()  # before anything imports MLflow


def main() -> None:
    # Imported on the first visit, so the server is up while MLflow loads.
    from core.i18n import _
    from pages.widgets import frame, sidebar

    frame.begin()
    page = st.navigation(
        [
            st.Page("pages/runs.py", title=_("Runs"), icon=":material/folder_open:"),
            st.Page("pages/tune.py", title=_("Tune"), icon=":material/tune:"),
            st.Page("pages/scores.py", title=_("Scores"), icon=":material/bar_chart:", default=True),
        ],
        position="top",
    )
    frame.show(sidebar.draw, page.run)


app = st.App(main)

"""Navigation and the shared sidebar."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from pages.widgets.present import plotly_route
from pages.widgets.shared import preload
from sanso.base import settings

settings.prepare_process()


@asynccontextmanager
async def lifespan(_app: st.App) -> AsyncIterator[None]:
    preload.mlflow.start()
    yield


def main() -> None:
    preload.charts_in_browser()
    preload.mlflow.join()
    from pages.widgets.shared import frame, sidebar
    from sanso.base.i18n import _

    frame.begin()
    page = st.navigation(
        [
            st.Page("pages/runs.py", title=_("Runs"), icon=":material/folder_open:"),
            st.Page("pages/tune.py", title=_("Tune"), icon=":material/tune:"),
            st.Page(
                "pages/scores.py",
                title=_("Scores"),
                icon=":material/bar_chart:",
                url_path="home",
                default=True,
            ),
            # The default page has no path of its own, and /scores is what people type.
            st.Page("pages/scores.py", title=_("Scores"), url_path="scores", visibility="hidden"),
            st.Page("pages/health.py", title=_("Health"), icon=":material/stethoscope:"),
            st.Page("pages/rate.py", title=_("Rate"), icon=":material/rate_review:"),
            st.Page("pages/agreement.py", title=_("Agreement"), icon=":material/handshake:"),
            st.Page("pages/compare.py", title=_("Compare"), icon=":material/compare_arrows:"),
            st.Page("pages/present.py", title=_("Present"), icon=":material/co_present:"),
        ],
        position="top",
    )
    frame.show(lambda: sidebar.draw(blind=page.url_path == "rate"), page.run)


app = st.App(main, lifespan=lifespan, routes=[plotly_route.ROUTE])

import os

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.support import servers
from tests.support.browser import Tab, launch


@pytest.fixture(scope="module")
def browser():
    # Per module, because Playwright keeps an event loop running in this thread, which other tests may need.
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright)
        except Error:
            if os.getenv("CI"):
                raise
            pytest.skip("Chromium is not installed")
        yield chromium
        chromium.close()


@pytest.fixture(scope="module")  # finished jobs stay in its sidebar
def dashboard(tmp_path_factory, mlflow_server, scripted_provider):
    """One dashboard on the real MLflow server, judging through its gateway."""
    server = servers.dashboard(
        tmp_path_factory.mktemp("dashboard"),
        MLFLOW_TRACKING_URI=mlflow_server.url,
        SANSO_MODEL="gateway:/judge",
        OPENAI_BASE_URL=scripted_provider.url,
    )
    yield server
    server.stop()


@pytest.fixture
def new_tab(browser, tmp_path):
    """Opens tabs on a dashboard, and leaves a last screenshot of each in the test's folder."""
    tabs = []

    def open_tab(url, **options):
        tabs.append(Tab(browser, url, **options))
        return tabs[-1]

    yield open_tab
    for number, tab in enumerate(tabs):
        if not tab.page.is_closed():
            tab.page.screenshot(path=tmp_path / f"tab-{number}.png")
        tab.close()


@pytest.fixture
def tab(new_tab, dashboard, server_store):
    return new_tab(dashboard.url)

"""Every page opens from a link on a cold server, and no link spends anything."""

import pytest

from sanso import api
from tests.support import servers
from tests.support.works import import_run

PAGES = ["runs", "tune", "", "scores", "health", "rate", "agreement", "compare", "present"]
WRITING = [
    "Import works",
    "Preview",
    "Evaluate",
    "Freeze",
    "Choose a model",
    "Start rating",
    "Edit the prompt",
]


@pytest.mark.parametrize("read_only", ["0", "1"])
def test_links_open_and_call_no_model(new_tab, home, store, provider, read_only):
    runs = [import_run("links", name=name) for name in ("one", "two")]
    judged = [api.judge(run.id, rubric="first-episode-en", model="openai:/scripted").run_id for run in runs]
    provider.reset()
    settings = {"OPENAI_BASE_URL": provider.url, "SANSO_MODEL": "openai:/other", "SANSO_READ_ONLY": read_only}
    server, offered = servers.dashboard(home, **settings), set()
    try:
        tab = new_tab(server.url)
        for page in reversed(PAGES):
            tab.open(f"{page}?evaluation={judged[0]}&compare={','.join(judged)}&edit=agency_level")
            assert tab.page.get_by_test_id("stAlertContentError").count() == 0, page
            assert tab.page.get_by_text("Page not found").count() == 0, page
            assert judged[0] in tab.page.url
            offered |= {name for name in WRITING if tab.button(name).count()}
    finally:
        server.stop()
    assert provider.calls == []
    assert offered == (set() if read_only == "1" else set(WRITING) - {"Choose a model"})

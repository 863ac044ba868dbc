"""An evaluation that takes long to read."""

import threading

from playwright.sync_api import expect

from sanso import api
from sanso.domain.rubric import Rubric
from tests.support import servers
from tests.support.proxy import Proxy
from tests.support.works import import_run

RUBRIC = Rubric.from_data({"quality": {"criteria": {"clear": "Is it clear?"}}})


def test_its_first_works_show_and_clicks_answer_while_it_is_read_once(
    new_tab, mlflow_server, server_store, experiment, home
):
    done = api.judge(import_run(experiment, 210).id, rubric=RUBRIC, model="openai:/scripted")
    searches, released = [], threading.Event()

    def hold_the_second_search(path):
        if path.endswith("/traces/search"):
            searches.append(path)
            if len(searches) == 2:
                released.wait(60)

    with Proxy(mlflow_server.url) as proxy:
        proxy.is_down = hold_the_second_search
        dashboard = servers.dashboard(home, MLFLOW_TRACKING_URI=proxy.url)
        try:
            tab = new_tab(dashboard.url)
            tab.page.goto(f"{dashboard.url}/?evaluation={done.run_id}")
            tab.sees("The first 20 of 210 works").sees("Title 19").sees("Reading the verdicts… 0 of 210")
            tab.never_sees("mean of")

            tab.page.get_by_test_id("stTopNavLink").filter(has_text="Health").click()
            expect(tab.page.get_by_role("heading", name="Health")).to_be_visible()
            tab.never_sees("The first 20")
            released.set()
            tab.sees("Findings").go("Scores").sees("mean of 210 works").never_sees("The first 20")
            assert len(searches) == 2
        finally:
            released.set()
            dashboard.stop()

"""Two redraws of one tab can overlap."""

import threading
from concurrent.futures import ThreadPoolExecutor

from pages.widgets.shared import actions


def test_a_later_action_waits_for_an_earlier_one(monkeypatch):
    monkeypatch.setattr(actions.st, "session_state", {})
    done, began, overtaken = [], threading.Event(), threading.Event()

    def write(text):
        if text == "first":
            began.set()
            overtaken.wait(0.3)
        done.append(text)
        overtaken.set()

    token = actions.offer(write, "box")
    usual = {"tab": actions.receipt()["tab"], "token": token, "seen": 0, "again": False}
    sent = [usual | {"number": 1, "value": "first"}, usual | {"number": 2, "value": "second"}]
    with ThreadPoolExecutor(2) as redraws:
        actions.st.session_state["outbox"] = {"sent": sent[:1]}
        redraws.submit(actions.apply)
        assert began.wait(10)
        actions.st.session_state["outbox"] = {"sent": sent}
        redraws.submit(actions.apply).result()
    assert done == ["first", "second"]

"""Who can reach the dashboard, however it is started."""

import sys
from contextlib import closing
from http.client import HTTPConnection

import psutil
import pytest
import streamlit as st
from streamlit.testing.v1 import AppTest

from tests.support import servers

HANDSHAKE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "c2l4dGVlbiBieXRlcyAhIQ==",
}


def session_status(server, host):
    address = server.url.removeprefix("http://")
    named = address.replace("127.0.0.1", host)
    with closing(HTTPConnection(address, timeout=60)) as connection:
        connection.request(
            "GET", "/_stcore/stream", headers=HANDSHAKE | {"Host": named, "Origin": f"http://{named}"}
        )
        return connection.getresponse().status


@pytest.mark.parametrize("command", [None, [sys.executable, "-m", "sanso"]], ids=["streamlit", "sanso"])
def test_it_listens_on_loopback_and_checks_the_host(home, command):
    # Settings left by another Streamlit project in the working folder must not loosen these.
    (home / ".streamlit").mkdir()
    (home / ".streamlit/config.toml").write_text('[server]\naddress = "127.0.0.2"\nallowedHosts = ["*"]')
    server = servers.dashboard(home, command, PYTHONPATH=str(servers.ROOT))
    try:
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {found.laddr.ip for found in sockets if found.status == "LISTEN"} == {"127.0.0.1"}
        assert session_status(server, "localhost") == 101
        assert session_status(server, "other.example") in (400, 403)
    finally:
        server.stop()


def page():
    import streamlit as st

    from pages.widgets.shared import frame

    frame.show(lambda: None, lambda: st.title("The works"))


@pytest.mark.parametrize(
    ("address", "read_only", "sign_in", "shown"),
    [
        ("127.0.0.1", "", False, "The works"),
        ("0.0.0.0", "", False, "Sanso is listening for other computers"),
        (None, "", False, "Sanso is listening for other computers"),
        ("0.0.0.0", "1", False, "The works"),
        ("0.0.0.0", "", True, "Sign in"),
        ("0.0.0.0", "1", True, "Sign in"),
    ],
)
def test_serving_others_takes_sign_in_or_read_only_mode(
    store, monkeypatch, address, read_only, sign_in, shown
):
    monkeypatch.setenv("SANSO_READ_ONLY", read_only)
    monkeypatch.setattr(st, "get_option", {"server.address": address}.get)  # nothing listens in this test
    monkeypatch.setattr(st, "user", type("Visitor", (), {"is_logged_in": False}))
    app = AppTest.from_function(page, default_timeout=60)
    if sign_in:
        app.secrets["auth"] = {"client_id": "sanso"}
    app.run()
    assert not app.exception
    (seen,) = [found.value for found in (*app.title, *app.error)] + [button.label for button in app.button]
    assert shown in seen

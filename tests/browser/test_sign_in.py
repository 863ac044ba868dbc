"""A whole sign-in, against an OpenID provider on loopback."""

import secrets

import pytest

from tests.support import servers
from tests.support.openid import openid_provider
from tests.support.works import import_run

SECRETS = """
[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "{cookie}"
{section}
client_id = "sanso"
client_secret = "secret"
server_metadata_url = "{provider}"
"""


@pytest.mark.parametrize(("section", "button"), [("", "Sign in"), ("[auth.office]", "Sign in with office")])
def test_nothing_shows_until_the_visitor_has_signed_in(home, store, new_tab, section, button):
    import_run("e", name="private works")
    port = servers.free_port()
    with openid_provider("rater-1@example.com") as metadata:
        (home / ".streamlit").mkdir()
        (home / ".streamlit" / "secrets.toml").write_text(
            SECRETS.format(port=port, cookie=secrets.token_hex(), section=section, provider=metadata)
        )
        server = servers.dashboard(home, port=port)
        try:
            tab = new_tab(server.url)
            tab.page.goto(server.url)
            tab.sees(button).never_sees("private works").button(button).click()
            tab.sees("private works").go("Rate").sees("rater-1@example.com has rated 0 of 3")
        finally:
            server.stop()

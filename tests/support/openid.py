"""An OpenID provider on loopback, which signs in whoever it is told to."""

import secrets
import threading
import time
from contextlib import contextmanager
from urllib.parse import urlencode

from flask import Flask, redirect, request
from joserfc import jwt
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server

from . import servers

SECRETS = """
[auth]
redirect_uri = "http://127.0.0.1:{port}/oauth2callback"
cookie_secret = "{cookie}"
{section}
client_id = "sanso"
client_secret = "secret"
server_metadata_url = "{provider}"
"""


@contextmanager
def dashboard_with_sign_in(home, emails, section="", **settings):
    port = servers.free_port()
    with openid_provider(iter(emails)) as metadata:
        (home / ".streamlit").mkdir()
        (home / ".streamlit" / "secrets.toml").write_text(
            SECRETS.format(port=port, cookie=secrets.token_hex(), section=section, provider=metadata)
        )
        server = servers.dashboard(home, port=port, **settings)
        try:
            yield server
        finally:
            server.stop()


@contextmanager
def openid_provider(emails):
    """Each visitor gets the next of `emails`. Gives the URL of its metadata."""
    app, key, nonces = Flask(__name__), RSAKey.generate_key(2048, {"kid": "key"}), {}
    server = make_server("127.0.0.1", 0, app, threaded=True)
    url = f"http://127.0.0.1:{server.port}"

    @app.get("/metadata")
    def metadata():
        paths = {"authorization_endpoint": "/authorize", "token_endpoint": "/token", "jwks_uri": "/keys"}
        return {"issuer": url} | {name: url + path for name, path in paths.items()}

    @app.get("/keys")
    def keys():
        return {"keys": [key.as_dict(private=False)]}

    @app.get("/authorize")
    def authorize():
        asked, code = request.args, f"code-{len(nonces)}"
        nonces[code] = asked["nonce"]
        return redirect(f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}")

    @app.post("/token")
    def token():
        now, nonce = int(time.time()), nonces[request.form["code"]]
        claims = {
            "iss": url,
            "aud": "sanso",
            "sub": "1",
            "email": next(emails),
            "iat": now,
            "exp": now + 600,
            "nonce": nonce,
        }
        signed = jwt.encode({"alg": "RS256", "kid": "key"}, claims, key)
        return {"access_token": "token", "token_type": "Bearer", "id_token": signed}

    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"{url}/metadata"
    finally:
        server.shutdown()

"""An OpenID provider on loopback, which signs in whoever it is told to."""

import threading
import time
from contextlib import contextmanager
from urllib.parse import urlencode

from flask import Flask, redirect, request
from joserfc import jwt
from joserfc.jwk import RSAKey
from werkzeug.serving import make_server


@contextmanager
def openid_provider(email):
    """Gives the URL of its metadata."""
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
            "email": email,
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

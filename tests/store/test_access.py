"""MLflow behind a password or a token, and where secrets may go."""

import shutil
from urllib.parse import quote

import pytest
import requests
from aiohttp import web

from sanso import api
from sanso.base.errors import SansoError
from sanso.domain.rubric import to_yaml
from sanso.store import connect
from sanso.store.connection import Store
from tests.support import servers
from tests.support.calls import rubric_of, verdicts
from tests.support.commands import launch
from tests.support.provider import ScriptedProvider, refusal
from tests.support.proxy import Proxy
from tests.support.works import import_run

pytestmark = pytest.mark.slow

PASSWORD, TOKEN, KEY = "p@ss/word-7731", "token-5529-abcdef", "sk-9917-abcdef"


@pytest.fixture(scope="module")
def guarded(tmp_path_factory, empty_database, scripted_provider):
    folder = tmp_path_factory.mktemp("guarded")
    shutil.copy(empty_database, folder / "mlflow.db")
    secrets = {"MLFLOW_AUTH_ADMIN_PASSWORD": PASSWORD, "MLFLOW_FLASK_SERVER_SECRET_KEY": "for-tests"}
    server = servers.mlflow_server(folder, "--app-name", "basic-auth", **secrets)
    server.signed_in = server.url.replace("://", f"://admin:{quote(PASSWORD, safe='')}@")
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("SANSO_HOME", str(folder))
            servers.add_endpoint(Store(server.signed_in), "judge", scripted_provider.url)
        yield server
    finally:
        server.stop()


def judge_through_gateway(experiment, provider):
    provider.script = lambda call: call.answer(rationale="Fine.")
    made = api.judge(import_run(experiment, 1).id, rubric=rubric_of(), model="gateway:/judge")
    return list(api.scores(made.run_id)["rationale"])


def assert_no_secret(text, *folders):
    stored = [file.read_bytes() for folder in folders for file in folder.rglob("*") if file.is_file()]
    for secret in (PASSWORD, quote(PASSWORD, safe=""), TOKEN, KEY):
        assert secret not in text
        assert not any(secret.encode() in data for data in stored)


@pytest.mark.parametrize("given", ["in variables", "in the address"])
def test_basic_auth_works_with_the_gateway(guarded, provider, home, monkeypatch, experiment, caplog, given):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", guarded.url if given == "in variables" else guarded.signed_in)
    if given == "in variables":
        monkeypatch.setenv("MLFLOW_TRACKING_USERNAME", "admin")
        monkeypatch.setenv("MLFLOW_TRACKING_PASSWORD", PASSWORD)
    assert judge_through_gateway(experiment, provider) == ["Fine."]
    assert_no_secret(caplog.text + connect().link("experiments"), home, guarded.log.parent)


@pytest.mark.parametrize("credentials", ["", "admin:wrong-password@"])
def test_a_missing_or_wrong_password_says_what_to_set(guarded, credentials):
    with pytest.raises(
        SansoError, match=f"MLflow at {guarded.url} wants you to sign in. Set MLFLOW_TRACKING_"
    ):
        Store(guarded.url.replace("://", f"://{credentials}"))


def test_a_user_who_may_not_write_pays_nothing(guarded, provider, experiment):
    user = {"username": "reader", "password": "reader-password"}
    requests.post(f"{guarded.signed_in}/api/2.0/mlflow/users/create", json=user).raise_for_status()
    run = import_run(experiment, 1, tracking_uri=guarded.signed_in)
    as_reader = guarded.url.replace("://", "://reader:reader-password@")
    with pytest.raises(SansoError, match="does not give you permission for that"):
        api.judge(run.id, rubric=rubric_of(), model="openai:/m", tracking_uri=as_reader)
    assert not provider.calls


def test_a_token_works_with_the_gateway_which_never_sees_the_openai_key(
    mlflow_server, provider, home, monkeypatch, experiment
):
    for name in ("OPENAI_API_KEY", "OPENAI_ADMIN_KEY", "OPENAI_ORG_ID", "OPENAI_PROJECT_ID"):
        monkeypatch.setenv(name, KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"api-key: {KEY}\nauthorization: Bearer {KEY}")
    with Proxy(mlflow_server.url) as proxy:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", proxy.url)
        assert judge_through_gateway(experiment, provider) == ["Fine."]
        proxy.token = TOKEN
        with pytest.raises(SansoError, match="wants you to sign in"):
            import_run(experiment)
        monkeypatch.setenv("MLFLOW_TRACKING_TOKEN", TOKEN)
        assert judge_through_gateway(experiment, provider) == ["Fine."]
    assert sum(path.endswith("/chat/completions") for path, _headers in proxy.requests) == 2
    assert KEY not in str(proxy.requests)
    assert_no_secret(str([call.headers for call in provider.calls]), home, mlflow_server.log.parent)


def test_mlflow_s_token_goes_to_no_other_server(mlflow_server, provider, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", mlflow_server.url)
    monkeypatch.setenv("MLFLOW_TRACKING_TOKEN", TOKEN)
    with Proxy(mlflow_server.url) as other, pytest.raises(SansoError, match="password or token is for"):
        connect(other.url)
    verdicts()
    assert not other.requests
    assert "Authorization" not in provider.calls[0].headers


def test_a_redirect_is_not_followed(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    other = ScriptedProvider()
    provider.script = lambda call: web.Response(
        status=307, headers={"Location": f"{other.url}/chat/completions"}
    )
    with pytest.raises(SansoError, match="The server redirects to another address"):
        verdicts()
    other.close()
    assert (provider.calls[0].headers["Authorization"], other.calls) == (f"Bearer {KEY}", [])


@pytest.mark.parametrize("scheme", ["http", "postgresql", "nonsense"])
@pytest.mark.parametrize("password", ["pass/word-7731", quote(PASSWORD, safe=""), "word-7731"])
def test_a_failed_connection_does_not_show_the_password(cli, monkeypatch, caplog, scheme, password):
    monkeypatch.setattr("mlflow.store.db.utils.MAX_RETRY_COUNT", 1)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"{scheme}://ann:{password}@127.0.0.1:{servers.free_port()}/x")
    error = cli("scores", "0" * 32).error
    assert "MLflow at" in error
    assert "7731" not in error + caplog.text


ONLY_LOOPBACK = """
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo") and "127.0.0.1" not in str(arguments):
        print("Tried to reach", arguments, file=sys.stderr)
        raise OSError
sys.addaudithook(watch)
"""


def test_a_key_that_a_server_echoes_is_not_kept_and_nothing_calls_home(
    store, home, provider, tmp_path, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    for name in ("CI", "GITHUB_ACTIONS", "PYTEST_CURRENT_TEST", "DO_NOT_TRACK"):  # each silences MLflow too
        monkeypatch.delenv(name, raising=False)
    (tmp_path / "r.yaml").write_text(to_yaml(rubric_of(3)))
    echoes = {"c0": lambda: refusal(400, f"Odd: {KEY}"), "c1": lambda: web.Response(text=f"<p>{KEY}</p>")}
    provider.script = lambda call: echoes.get(call.criterion, lambda: None)()
    run = import_run("e", 1)
    monkeypatch.delenv("MLFLOW_DISABLE_TELEMETRY", raising=False)
    monkeypatch.delenv("MLFLOW_MODEL_CATALOG_URI", raising=False)
    silent = "import sanso, mlflow.telemetry as t; assert t.get_telemetry_client() is None"
    process = launch(
        "judge",
        run.id,
        "--rubric",
        tmp_path / "r.yaml",
        "--model",
        "openai:/m",
        before=ONLY_LOOPBACK + silent,
    )
    out, err = process.communicate()
    assert '"errors": 2' in out, err
    assert "Tried to reach" not in err and "Unclosed" not in err
    assert_no_secret(out + err, home)

"""What the first release paid for through a gateway is found again. Its verdicts are scripted.

The archive holds that release's cache and prices, and its MLflow server's database. The server was reached
as 127.0.0.1, and judged `works` twice: plainly, and with `service_tier`, which was then frozen.
"""

from pathlib import Path
from zipfile import ZipFile

import pytest

from sanso import api
from sanso.llm.prices import Price, price_of
from sanso.store import connect, format_1
from sanso.store.runs import list_runs
from sanso.workflows.models import open_provider
from tests.support import servers

ARCHIVE = Path(__file__).with_name("format-1-gateway.zip")
ITS_PORT = "59389"
pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory, scripted_provider):
    from mlflow import MlflowClient

    folder = tmp_path_factory.mktemp("format-1")
    with ZipFile(ARCHIVE) as kept:
        kept.extract("mlflow.db", folder)
    server = servers.mlflow_server(folder)
    try:
        backend = MlflowClient(server.url)._tracking_client.store
        (secret,) = backend.list_secret_infos()
        backend.update_gateway_secret(secret.secret_id, {"api_key": "k"}, {"api_base": scripted_provider.url})
        yield server
    finally:
        server.stop()


@pytest.fixture(params=["127.0.0.1", "localhost"])
def runs(request, server, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server.url.replace("127.0.0.1", request.param))
    # Its port may be taken by now, so the server has another.
    port, names = server.url.rpartition(":")[2], format_1.gateway_cache_names
    monkeypatch.setattr(
        format_1, "gateway_cache_names", lambda model, address: names(model, address.replace(port, ITS_PORT))
    )
    return {run.name: run.id for run in list_runs(connect(), "1")}


def test_its_replies_and_prices_are_found(runs, home, provider):
    with ZipFile(ARCHIVE) as kept:
        kept.extractall(home, ["cache-1.db", "prices.json"])
    assert price_of(open_provider("gateway:/judge", connect())) == Price(1, 2)
    plain = api.judge(runs["works"], rubric="support-en", model="gateway:/judge")
    frozen = api.judge(runs["works"], rubric="frozen")
    assert (plain.cached, frozen.cached, provider.calls) == (20, 20, [])
    assert api.scores(frozen.run_id)["value"].equals(api.scores(runs["judged"])["value"])
    assert api.compare(runs["judged"], frozen.run_id).differences == []

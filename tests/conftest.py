"""Every test gets a temporary home and a scripted model, and none of the developer's keys."""

import os
import re
import shutil
import time
import uuid

import pytest

import sanso  # noqa: F401  turns the libraries' telemetry off before they are imported
from tests.support import servers
from tests.support.provider import ScriptedProvider


def pytest_collection_modifyitems(items):
    """Whatever needs a browser or a server is slow."""
    for item in items:
        asked_for_later = re.search(r"\[.*(gateway|server_store)", item.name)
        if asked_for_later or {"browser", "mlflow_server"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def scripted_provider():
    provider = ScriptedProvider()
    yield provider
    provider.close()


@pytest.fixture
def provider(scripted_provider):
    scripted_provider.reset()
    return scripted_provider


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, provider):
    from sanso.llm import gate, runner

    for name in set(os.environ) - set(servers.clean_environment()):
        monkeypatch.delenv(name)
    monkeypatch.setenv("SANSO_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("OPENAI_BASE_URL", provider.url)
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "0")
    monkeypatch.setattr(gate, "FIRST_PAUSE", 0.01)
    # A client belongs to the event loop that first used it, and each home has a loop of its own.
    from sanso.llm import providers

    providers.open_remote.cache_clear()
    providers.open_gateway.cache_clear()
    (tmp_path / "home").mkdir()
    yield tmp_path / "home"
    # A stopped job's last calls must not reach the provider during the next test.
    deadline = time.monotonic() + 2
    while runner._runner_in(tmp_path / "home")._flights and time.monotonic() < deadline:
        time.sleep(0.02)


@pytest.fixture(scope="session")
def empty_database(tmp_path_factory):
    """Creating MLflow's tables takes seconds, so it is done once."""
    from sanso.store import connect

    folder = tmp_path_factory.mktemp("empty")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SANSO_HOME", str(folder))
        connect(f"sqlite:///{folder}/mlflow.db")
    return folder / "mlflow.db"


@pytest.fixture
def store(home, empty_database):
    """The embedded store, with no sample in it."""
    from sanso.store import connect

    shutil.copy(empty_database, home / "mlflow.db")
    return connect()


@pytest.fixture(scope="session")
def mlflow_server(tmp_path_factory, empty_database, scripted_provider):
    """A real server, whose gateway endpoint `judge` leads to the scripted provider."""
    from sanso.store import connect

    folder = tmp_path_factory.mktemp("mlflow")
    shutil.copy(empty_database, folder / "mlflow.db")
    server = servers.mlflow_server(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SANSO_HOME", str(folder))
        servers.add_endpoint(connect(server.url), "judge", scripted_provider.url)
    yield server
    server.stop()


@pytest.fixture
def server_store(mlflow_server, monkeypatch):
    """The server as MLFLOW_TRACKING_URI. Tests share it, so each uses its own `experiment`."""
    from sanso.store import connect

    monkeypatch.setenv("MLFLOW_TRACKING_URI", mlflow_server.url)
    return connect()


@pytest.fixture
def experiment():
    return f"test-{uuid.uuid4().hex[:8]}"


@pytest.fixture
def cli(capsys):
    """Runs `sanso ARGUMENTS --json`, and gives its status, parsed output and standard error."""
    import json
    from types import SimpleNamespace

    from sanso.cli import main

    def run(*arguments):
        capsys.readouterr()
        status = main([*map(str, arguments), "--json"])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, json=json.loads(out) if out else None, error=err)

    return run

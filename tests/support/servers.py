"""Real MLflow and dashboard servers on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).parents[2]


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def clean_environment(**settings):
    """Without the developer's own keys and addresses."""
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("MLFLOW_", "OPENAI_", "SANSO_"))}
    return kept | {"MLFLOW_DISABLE_TELEMETRY": "true", "MLFLOW_MODEL_CATALOG_URI": ""} | settings


class Server:
    def __init__(self, command, port, health, folder, environment):
        self.url, self.log = f"http://127.0.0.1:{port}", Path(folder) / f"server-{port}.log"
        self._launch = (command, health, folder, environment)
        self.start()

    def start(self):
        command, health, folder, environment = self._launch
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, env=environment, stdout=log, stderr=log, start_new_session=True
            )
        deadline = time.monotonic() + 180
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                urllib.request.urlopen(self.url + health, timeout=5).close()
                return
            except OSError:
                time.sleep(0.05)
        self.stop()
        raise RuntimeError(f"{command} did not start:\n{self.log.read_text()}")

    def stop(self):
        if self.process.poll() is None:
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


def mlflow_server(folder, *options, backend=None, python=sys.executable, **settings):
    port = free_port()
    command = [python, "-m", "mlflow", "server", "--host", "127.0.0.1", "--port", str(port), "--workers", "1"]
    command += ["--backend-store-uri", backend or f"sqlite:///{folder}/mlflow.db", *options]
    environment = clean_environment(
        MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false",
        MLFLOW_GATEWAY_API_BASE_ALLOW_PRIVATE_IPS="true",
        MLFLOW_GATEWAY_API_BASE_ALLOWED_SCHEMES="http,https",
        **settings,
    )
    return Server(command, port, "/health", folder, environment)


def dashboard(home, command=None, port=None, **settings):
    """`streamlit run app.py` from another folder, or `command` with `--port`."""
    port = port or free_port()
    streamlit = [sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"), "--server.port", str(port)]
    Path(home).mkdir(parents=True, exist_ok=True)
    environment = clean_environment(SANSO_HOME=str(home), STREAMLIT_SERVER_HEADLESS="true", **settings)
    return Server(
        [*command, "--port", str(port)] if command else streamlit, port, "/_stcore/health", home, environment
    )


def add_model(store, name, provider_url, model="scripted", vendor="openai"):
    backend = store.tracing.store
    secret = backend.create_gateway_secret(
        f"{name}-key", {"api_key": "upstream-key"}, vendor, {"api_base": provider_url}
    )
    return backend.create_gateway_model_definition(f"{name}-model", secret.secret_id, vendor, model)


def add_endpoint(store, name, provider_url, model="scripted", vendor="openai"):
    """A gateway endpoint in front of a provider."""
    from mlflow.entities import GatewayEndpointModelConfig, GatewayModelLinkageType

    definition = add_model(store, name, provider_url, model, vendor)
    config = GatewayEndpointModelConfig(definition.model_definition_id, GatewayModelLinkageType.PRIMARY)
    store.tracing.store.create_gateway_endpoint(name, [config], usage_tracking=False)
    return definition

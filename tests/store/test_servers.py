"""The oldest supported server works, and the others are refused on connecting."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from mlflow.entities import AssessmentSource, Feedback

import sanso
from sanso.base.errors import SansoError
from sanso.domain.rubric import from_yaml
from sanso.store import connect, connection, private, support
from sanso.store.runs import count_traces, get_run
from tests.support import servers
from tests.support.rag_app import POLICY, RagApp

CACHE = Path(os.getenv("XDG_CACHE_HOME") or Path.home() / ".cache")
OLDEST = CACHE / "sanso-mlflow-3.13" / "bin" / "python"
RUBRIC = from_yaml(
    "quality: {criteria: {right: {text: Is it right, inputs: [question, history, retrieved, answer]}}}"
)


@pytest.fixture
def oldest(tmp_path, monkeypatch):
    if not (OLDEST.exists() or os.getenv("CI")):
        pytest.skip("MLflow 3.13 is not installed. .ci/run installs it")
    server = servers.mlflow_server(tmp_path, python=str(OLDEST))
    try:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", server.url)
        yield connect()
    finally:
        server.stop()


@pytest.mark.slow
def test_the_loop_on_the_oldest_server(oldest, provider, tmp_path):
    assert private.get_once(oldest.uri, "/version").text == "{}.{}.0".format(*support.OLDEST_SERVER)
    servers.add_endpoint(oldest, "judge", provider.url)
    with RagApp(oldest, "agent") as app:
        app.turn("s", "Can I return it?", "You can.")
        disliked = app.turn("s", "How?", "Somehow.")
        dataset = oldest.client.create_dataset("golden", app.experiment_id)
        dataset.merge_records([{"inputs": {"question": "How?"}, "expectations": {"answer": "At the pier."}}])
    oldest.tracing.log_assessment(disliked, Feedback("thumb", False, source=AssessmentSource("HUMAN", "ann")))

    run = sanso.select("agent", name="disliked", feedback=["thumb=false"])
    provider.script = lambda call: call.answer(4)
    first = sanso.judge(run.id, rubric=RUBRIC, model="gateway:/judge")
    (call,) = provider.take()
    assert all(seen in call.prompt for seen in ("Somehow.", "You can.", POLICY, "At the pier."))
    assert sanso.scores(first.run_id)["value"].tolist() == [4]
    assert [count_traces(oldest, each) for each in (run, get_run(oldest, first.run_id))] == [1, 1]

    (tmp_path / "works.csv").write_text("work_id,question,text\na,When?,At nine.\nb,Where?,Pier 4.\n")
    (tmp_path / "ratings.csv").write_text("work_id,criterion,rater,score\na,clear,ann,4\nb,clear,ann,2\n")
    clear = from_yaml("name: clear\nquality: {criteria: {clear: Is it clear}}")
    works = sanso.import_works(tmp_path / "works.csv", experiment="files", name="v1")
    judged = sanso.judge(works.id, rubric=clear, model="gateway:/judge")
    sanso.import_ratings(tmp_path / "ratings.csv", run=works.id)
    assert sanso.agreement(judged.run_id)["criteria"]["clear"]["exact"] == 0.5
    sanso.freeze(judged.run_id, name="kept")
    provider.take()
    again = sanso.judge(works.id, rubric="kept")
    assert (provider.calls, len(sanso.compare(judged.run_id, again.run_id).pairing.pairs)) == ([], 2)


@pytest.fixture
def server_of():
    """A stand-in that gives its version, and an empty answer to all else."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.end_headers()
            self.wfile.write(server.version.encode() if self.path == "/version" else b"{}")

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    def start(version):
        server.version = version
        return f"http://127.0.0.1:{server.server_port}"

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield start
        server.shutdown()


@pytest.mark.parametrize("version", ["3.12.2", "3.9.0", "2.22.1", "3.12.0rc0"])
def test_an_older_server_is_refused_by_name(server_of, cli, monkeypatch, version):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", url := server_of(version))
    done = cli("scores", "0" * 32)
    assert done.status == 1
    assert f"The server at {url} runs MLflow {version}, and Sanso needs 3.13 or newer." in done.error


@pytest.mark.parametrize("answer", ["3.13.0", "3.19.1.dev0", "4.0.0", "<html>1.2.3</html>"])
def test_a_newer_server_or_one_that_does_not_say_is_taken(server_of, answer):
    assert connection.Store(server_of(answer)).is_server


def test_databricks_is_refused_before_any_client_is_made(monkeypatch):
    monkeypatch.setattr(connection, "MlflowClient", lambda *uris: pytest.fail("a client was made"))
    for refuse in connect, connection.typed_uri:
        with pytest.raises(SansoError, match="Databricks cannot store"):
            refuse("databricks")


def test_what_counts_as_databricks():
    workspaces = [
        "databricks://team",
        "https://a.cloud.databricks.com",
        "https://a.1.azuredatabricks.net/?o=1",
    ]
    others = ["http://databricks-free:5000", "sqlite:///databricks.db", "https://a.example/b.databricks.com"]
    assert list(filter(support.is_databricks, workspaces + others)) == workspaces

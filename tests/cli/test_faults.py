"""Whatever goes wrong during `sanso judge`, the same command finishes it and pays for nothing twice."""

import asyncio
import resource
from collections import Counter

import pytest

from sanso import api
from sanso.base.formats import FORMAT
from sanso.domain.rubric import to_yaml
from sanso.store.runs import get_run, list_runs
from tests.support.calls import rubric_of
from tests.support.commands import launch, result_of, wait_until
from tests.support.provider import expected_score
from tests.support.proxy import Proxy
from tests.support.works import import_run, make_works

pytestmark = pytest.mark.slow

WORKS, CRITERIA = 12, 5
CALLS = WORKS * CRITERIA


@pytest.fixture
def judging(tmp_path):
    (tmp_path / "r.yaml").write_text(to_yaml(rubric_of(CRITERIA)))
    options = ("--rubric", tmp_path / "r.yaml", "--model", "openai:/m", "--concurrency", 4)
    return lambda run: ("judge", run.id, *options)


def evaluations(store, run):
    return [other for other in list_runs(store, run.experiment_id) if other.is_evaluation]


def paid_twice(provider):
    return sum(count - 1 for count in Counter(call.prompt for call in provider.calls).values())


def assert_marked_incomplete(store, run, cli):
    assert run.name.startswith("[incomplete] ") and run.status != "FINISHED"
    assert not store.client.get_run(run.id).data.metrics
    assert "is still being written, or was stopped" in cli("scores", run.id).error


def test_kill_9_costs_only_the_calls_in_flight(store, provider, cli, judging):
    run = import_run("e", WORKS)
    provider.script = lambda call: asyncio.sleep(1) if len(provider.calls) > 36 else None
    process = launch(*judging(run))
    wait_until(lambda: len(provider.calls) >= 40)
    process.kill()
    process.communicate()
    provider.script = lambda call: None
    assert_marked_incomplete(store, evaluations(store, run)[0], cli)

    again = cli(*judging(run))
    assert (again.status, again.json["cached"] + again.json["calls"]) == (0, CALLS)
    assert 0 < paid_twice(provider) <= 4
    assert list(api.scores(again.json["run_id"])["status"]) == ["ok"] * CALLS


def test_kill_9_while_saving_costs_nothing(store, provider, cli, judging):
    run = import_run("e", WORKS)
    die = "import os, sanso.store.writer as w; w.trace_infos = lambda *_: os.kill(os.getpid(), 9)"
    process = launch(*judging(run), before=die)
    process.communicate()
    assert (process.returncode, len(provider.calls)) == (-9, CALLS)
    assert_marked_incomplete(store, evaluations(store, run)[0], cli)
    assert cli(*judging(run)).json["calls"] == 0


def test_two_processes_at_once_each_write_their_own_run(store, judging):
    works = [make_works(WORKS, salt) for salt in "ab"]
    runs = [api.import_works(some, experiment="e", name="n") for some in works]
    for some, run, process in zip(works, runs, [launch(*judging(run)) for run in runs], strict=True):
        made = result_of(process)["run_id"]
        assert get_run(store, made).source_id == run.id
        expected = [expected_score(work.text, f"c{i}") for work in some for i in range(CRITERIA)]
        assert list(api.scores(made)["value"]) == expected


@pytest.fixture
def proxy(mlflow_server, monkeypatch):
    with Proxy(mlflow_server.url) as proxy:
        monkeypatch.setenv("MLFLOW_TRACKING_URI", proxy.url)
        yield proxy


def test_mlflow_going_away_loses_no_verdict(server_store, proxy, provider, cli, judging, experiment):
    run = import_run(experiment, WORKS)
    proxy.is_down = lambda path: len(provider.calls) > 20
    failed = cli(*judging(run))
    assert failed.status == 1
    assert f"Cannot reach MLflow at {proxy.url}. Check that it is running there." in failed.error
    proxy.is_down = lambda path: False
    assert_marked_incomplete(server_store, evaluations(server_store, run)[0], cli)
    assert cli(*judging(run)).status == 0
    assert len(provider.calls) == CALLS


def test_writes_that_mlflow_accepts_and_loses_are_noticed(server_store, proxy, cli, judging, experiment):
    run = import_run(experiment, 3)
    proxy.loses = lambda path: path == "/v1/traces"
    assert "MLflow did not keep 3 of the traces whole." in cli(*judging(run)).error
    assert_marked_incomplete(server_store, evaluations(server_store, run)[0], cli)


def test_a_full_disk_loses_no_verdict(store, home, provider, cli, judging):
    run = api.import_works(make_works(WORKS, " and on" * 3000), experiment="e", name="n")
    room = (home / "mlflow.db").stat().st_size + 50_000
    limit = f"import resource; resource.setrlimit({resource.RLIMIT_FSIZE}, ({room}, {room}))"
    provider.delay = 0.1  # so that calls are in flight when the disk fills
    process = launch(*judging(run), before=limit)
    error = process.communicate()[1]
    assert process.returncode == 1
    assert error.endswith("mlflow.db cannot write. Check that its disk is not full.\n")
    assert_marked_incomplete(store, evaluations(store, run)[0], cli)
    assert cli(*judging(run)).json["errors"] == 0
    assert paid_twice(provider) == 0


def test_an_evaluation_deleted_while_it_is_written_is_not_called_done(store, provider, cli, judging):
    run = import_run("e", WORKS)

    def delete_it(call):
        if call is provider.calls[0]:
            store.client.delete_run(evaluations(store, run)[0].id)

    provider.script = delete_it
    assert "The run was deleted in MLflow. Restore it, or start again." in cli(*judging(run)).error
    assert cli(*judging(run)).json["calls"] == 0


def test_a_deleted_run_is_named_and_its_evaluation_still_opens(store, cli, judging):
    run = import_run("e", 2, name="drafts")
    made = cli(*judging(run)).json["run_id"]
    store.client.delete_run(run.id)
    assert "The run drafts was deleted. Restore it in MLflow" in cli(*judging(run)).error
    assert len(cli("scores", made).json) == 2 * CRITERIA


def test_a_store_that_cannot_be_written_is_found_before_any_call(
    store, home, provider, cli, judging, monkeypatch
):
    run = import_run("e", 2)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///file:{home}/mlflow.db?mode=ro&uri=true")
    assert "does not give you permission for that" in cli(*judging(run)).error
    assert not provider.calls


def test_a_home_that_cannot_be_made_is_named(cli, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("SANSO_HOME", str(tmp_path / "file" / "home"))
    assert "Set SANSO_HOME to a folder that you can write to." in cli("scores", "0" * 32).error


@pytest.mark.parametrize("version", [str(FORMAT + 1), "1.5"])
def test_a_newer_run_is_refused(store, cli, judging, version):
    run = import_run("e", 1)
    made = cli(*judging(run)).json["run_id"]
    for run_id, command in ((made, ("scores", made)), (run.id, judging(run))):
        store.client.set_tag(run_id, "sanso.format", version)
        assert f"was stored by a newer Sanso (format {version})" in cli(*command).error

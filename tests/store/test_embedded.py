import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy
from alembic import command
from alembic.script import ScriptDirectory
from mlflow.store.db.utils import InitialBase, _get_alembic_config

from sanso.base.errors import SansoError
from sanso.store import connect
from sanso.store.runs import list_experiments, list_runs
from tests.support.commands import launch, result_of, wait_until

pytestmark = pytest.mark.slow


def execute(file, statement):
    with closing(sqlite3.connect(file)) as database, database:
        return database.execute(statement).fetchall()


def test_a_kill_or_a_second_process_during_the_first_start_spoils_nothing(home, tmp_path, monkeypatch):
    (tmp_path / "w.csv").write_text("text\nOnce.")
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    arguments = ("import", "works", tmp_path / "w.csv", "--experiment", "e", "--name", "n")
    first = launch(*arguments)
    wait_until(lambda: any(file.stat().st_size > 100_000 for file in tmp_path.glob("**/mlflow.db")))
    first.kill()
    first.communicate()
    made = {result_of(process)["run_id"] for process in [launch(*arguments), launch(*arguments)]}
    store = connect()
    runs = [run for experiment in list_experiments(store) for run in list_runs(store, experiment)]
    assert {(run.id, run.size) for run in runs} == {(run_id, 1) for run_id in made}


def test_an_older_mlflow_s_store_is_backed_up_and_upgraded(home):
    uri = f"sqlite:///{home}/mlflow.db"
    config = _get_alembic_config(uri)
    older = list(ScriptDirectory.from_config(config).walk_revisions())[6].revision
    InitialBase.metadata.create_all(sqlalchemy.create_engine(uri))
    command.upgrade(config, older)
    execute(home / "mlflow.db", "INSERT INTO experiments (name, lifecycle_stage) VALUES ('kept', 'active')")
    assert "kept" in list_experiments(connect()).values()
    (backup,) = home.glob("mlflow.before-*.db")
    assert (older,) in execute(backup, "SELECT version_num FROM alembic_version")


def test_a_newer_mlflow_s_store_is_refused_untouched(home, empty_database):
    file = shutil.copy(empty_database, home / "mlflow.db")
    execute(file, "UPDATE alembic_version SET version_num = 'ffffffffffff'")
    before = file.read_bytes()
    with pytest.raises(SansoError, match=r"A newer MLflow wrote this store\. Upgrade the mlflow package"):
        connect()
    assert file.read_bytes() == before


def test_a_damaged_store_is_named_and_left_alone(home):
    (home / "mlflow.db").write_text("damaged " * 100)
    with pytest.raises(SansoError, match=r"mlflow\.db reported an error: file is not a database"):
        connect()
    assert (home / "mlflow.db").read_text() == "damaged " * 100

"""An agent's traces, with many spans each. The model answers at once."""

import re
from pathlib import Path

from tests.support import servers

from .lab import Row
from .scale import command_row, on_pages

LARGE_MEGABYTES = 600


def thousand(lab):
    """open and judge 1,000 traces of 20 spans, in sessions of four turns"""
    count = lab.size(1000, 30)
    name, experiment = f"{count:,} traces of 20 spans", lab.chore("trace_agent", count, 20, 1000, 4).json
    lab.model.reset(delay=0)
    selected = lab.sanso("select", "--experiment", experiment, "--name", "traces")
    yield command_row(f"{name}: select", selected)
    judged = lab.judge(run := selected.json["run_id"])
    assert judged.json["works"] == count
    yield command_row(f"{name}: judge", judged)
    evaluation = judged.json["run_id"]
    yield command_row(f"{name}: report", lab.sanso("report", evaluation, "--output", lab.new_path(".html")))
    yield from on_pages(lab, name, count, run, evaluation)


def large(lab):
    """peak memory on 50 traces of 200 spans of 20 kB, of Sanso and of the MLflow server"""
    count, folder = lab.size(50, 2), lab.new_path()
    folder.mkdir()
    database = f"sqlite:///{folder}/mlflow.db"
    experiment = lab.chore("trace_agent", count, 200, 20_000, 10, MLFLOW_TRACKING_URI=database).json
    server = servers.mlflow_server(folder)
    lab.callback(server.stop)
    name, idle = f"{count} traces of 200 spans of 20 kB", server_megabytes(server)
    lab.model.reset(delay=0)
    for place, uri in ("a server", server.url), ("a database", database):
        selected = lab.sanso("select", "--experiment", experiment, "--name", "large", MLFLOW_TRACKING_URI=uri)
        judge = ["judge", selected.json["run_id"], "--rubric", "rag-en"]
        judged = lab.sanso(*judge, MLFLOW_TRACKING_URI=uri, SANSO_HOME=str(lab.new_path()))
        assert judged.json["works"] == count
        yield memory_row(f"{name}: judge, on {place}", judged.megabytes, f"{judged.seconds:.1f} s")
    yield memory_row(f"{name}: the MLflow server", server_megabytes(server), f"from {idle:,.0f} MB")


def memory_row(case, megabytes, note):
    return Row(case, f"{megabytes:,.0f} MB, {note}", "", f"{LARGE_MEGABYTES} MB", megabytes < LARGE_MEGABYTES)


def server_megabytes(server):
    """The peak of the worker, which `mlflow server` starts as its child."""
    pid = server.process.pid
    (worker,) = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{worker}/status").read_text())[1]) / 1024

"""What needs MLflow imported, run as a process of its own by `Lab.chore`."""

import json
import sys
import time
import uuid
from pathlib import Path
from typing import Literal

import mlflow

from sanso.store import connect, registry
from sanso.store.runs import ensure_experiment, get_run
from sanso.store.traces import trace_infos
from tests.support import servers
from tests.support.provider import completion

from . import study


def add_endpoint(provider_url):
    servers.add_endpoint(connect(), "judge", provider_url)


def import_runs(*tables):
    from sanso import api

    print(
        json.dumps([api.import_works(file, experiment=Path(file).stem, name="works").id for file in tables])
    )


def trace_application(works):
    """An experiment of chat calls that wrote these works, and a prompt of the same name."""
    store, name = connect(), uuid.uuid4().hex[:8]
    for template in "Write {{title}}.", "Write {{title}} well.":
        registry.save_version(store, name, template)
    mlflow.set_tracking_uri(store.uri)
    mlflow.set_experiment(experiment_id=ensure_experiment(store, name))
    for number, line in enumerate(Path(works).read_text().splitlines()):
        with mlflow.start_span("chat") as span:
            span.set_inputs({"messages": [{"role": "user", "content": f"Write story {number}."}]})
            span.set_outputs(completion(json.loads(line)["text"]))
    print(json.dumps(name))


def walk(files, application):
    from sanso import api

    seconds = {}

    def step(label, function, *arguments, **options):
        started = time.monotonic()
        result = getattr(api, function)(*arguments, **options)
        seconds[label] = time.monotonic() - started
        return getattr(result, "run_id", None) or getattr(result, "id", None)

    print(json.dumps([study.walk(step, files, application), seconds]))


def add_runs(beside, count):
    store = connect()
    experiment = get_run(store, beside).experiment_id
    for number in range(count):
        store.client.create_run(experiment, run_name=f"run {number}")


def evaluate(file):
    """The peer. It is timed as in a notebook, where the imports are already done."""
    from mlflow.genai.judges import make_judge

    job = json.loads(Path(file).read_text())
    judges = [
        make_judge(
            name,
            f"{job['task']}\n\nInputs: {{{{ inputs }}}}\n\nText: {{{{ outputs }}}}\n\n{question}",
            model="openai:/scripted",
            feedback_value_type=Literal["yes", "no"] if "yes or no" in question else int,
        )
        for name, question in job["questions"].items()
    ]
    mlflow.set_experiment(Path(file).stem)
    started = time.time()
    run_id = mlflow.genai.evaluate(data=job["data"], scorers=judges).run_id
    ended, store = time.time(), connect()
    stored = sum(
        assessment.name in job["questions"] and assessment.value is not None
        for page in trace_infos(store, get_run(store, run_id))
        for info in page
        for assessment in info.assessments
    )
    print(f"\n{json.dumps([started, ended, stored])}")


if __name__ == "__main__":
    globals()[sys.argv[1]](*json.loads(sys.argv[2]))

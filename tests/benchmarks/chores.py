"""What needs MLflow imported, run as a process of its own by `Lab.chore`."""

import json
import sys
import time
import uuid
from pathlib import Path
from typing import Literal

import mlflow
from mlflow.entities import Span, TraceInfo, TraceLocation, TraceState

from sanso.store import connect, private, registry
from sanso.store.runs import ensure_experiment, get_run
from sanso.store.traces import trace_infos
from tests.support import servers
from tests.support.provider import completion

from . import study
from .prose import prose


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


def trace_agent(count, spans, characters, evidence_every):
    """An experiment of an agent's turns. One span in `evidence_every` is a search or a tool.

    A trace's spans are written at once, which is far quicker than through MLflow's exporter.
    """
    store, name = connect(), uuid.uuid4().hex[:8]
    experiment, first_ms = ensure_experiment(store, name), int(time.time() * 1000) - count * 1000

    def step(number):
        if number == 0:
            return "AGENT", {"question": prose(100)}, prose(1200)
        if number % evidence_every:
            asked = {"messages": [{"role": "user", "content": prose(characters // 2)}]}
            return "CHAT_MODEL", asked, completion(prose(characters // 2))
        if number // evidence_every % 2:
            return "RETRIEVER", {"query": prose(50)}, [{"page_content": prose(characters)}]
        return "TOOL", {"order": number}, prose(characters)

    def span(trace_id, at_ms, number):
        values = zip(("spanType", "spanInputs", "spanOutputs"), step(number), strict=True)
        attributes = {"traceRequestId": trace_id, **dict(values)}
        return {
            "trace_id": trace_id,
            "span_id": f"{number + 1:016x}",
            "parent_span_id": f"{1:016x}" if number else None,
            "name": f"step {number}",
            "start_time_unix_nano": (at_ms + number) * 1_000_000,
            "end_time_unix_nano": (at_ms + (number or spans)) * 1_000_000,
            "status": {"code": "OK"},
            "attributes": {f"mlflow.{key}": json.dumps(value) for key, value in attributes.items()},
        }

    for turn in range(count):
        trace_id, at_ms = f"tr-{uuid.uuid4().hex}", first_ms + turn * 1000
        data = [span(trace_id, at_ms, number) for number in range(spans)]
        info = TraceInfo(
            trace_id=trace_id,
            trace_location=TraceLocation.from_experiment_id(experiment),
            request_time=at_ms,
            execution_duration=spans,
            state=TraceState.OK,
            trace_metadata={
                "mlflow.trace.session": f"session-{turn // 4}",
                "mlflow.trace.sizeBytes": str(len(json.dumps(data))),
            },
        )
        private.send_trace(store, info)
        private.send_spans(store, experiment, list(map(Span.from_dict, data)))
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

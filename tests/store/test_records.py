"""The quick readers give what MLflow's own client gives."""

import pytest
from mlflow.entities import AssessmentError, AssessmentSource, Expectation, Feedback

from sanso import api
from sanso.base.errors import SansoError
from sanso.domain.works import Work
from sanso.store import connect, records
from sanso.store.evaluations import read_evaluation
from sanso.store.records import Assessment, database, server
from sanso.store.runs import get_run
from sanso.store.writer import new_run
from tests.support.works import import_run

PERSON, MODEL = AssessmentSource("HUMAN", "評価者"), AssessmentSource("LLM_JUDGE", "other")


@pytest.fixture(params=["store", "server_store"])
def any_store(request, monkeypatch):
    for module, name in (database, "_PAGE"), (server, "_PAGE"), (server, "_BATCH"):
        monkeypatch.setattr(module, name, 2)
    return request.getfixturevalue(request.param)


def as_record(said):
    error = said.feedback and said.feedback.error
    return Assessment(
        said.assessment_id,
        said.name,
        "feedback" if said.feedback else "expectation",
        said.value,
        (error.error_message or "") if error else None,
        said.rationale or "",
        said.source.source_type,
        said.source.source_id,
        said.metadata or {},
        said.overrides,
        said.valid,
        said.create_time_ms,
        said.last_update_time_ms,
    )


def test_traces_and_every_kind_of_assessment(any_store, experiment):
    store, elsewhere = any_store, import_run(experiment, 2)
    reader = records.reader(store)
    linked, _left_out = (record.trace_id for record in next(reader.in_run(elsewhere)))
    with new_run(store, elsewhere.experiment_id, "mixed", 5, {}) as writer:
        own = [
            writer.add(Work(str(i), f"猫 {i}\n" * 400, {"turns": [i, None, {"a": 1.5}]})) for i in range(4)
        ]
        writer.link([linked])
    first = store.tracing.log_assessment(own[2], Feedback("a", 3, source=MODEL, rationale="理由"))
    for said in (
        Feedback("a", 4.5, source=PERSON, overrides=first.assessment_id, metadata={"k": "v"}),
        Feedback("b", False, source=MODEL),
        Feedback("c", {"parts": [1, "x"]}, source=MODEL),
        Feedback("d", error=AssessmentError("BROKE", "It broke."), source=MODEL),
        Feedback("e", error=AssessmentError("BROKE"), source=MODEL),
        Expectation("f", {"kind": "never"}, source=PERSON),
        Expectation("g", "plain", source=PERSON),
    ):
        store.tracing.log_assessment(own[2], said)

    traces = store.client.search_traces(
        locations=[elsewhere.experiment_id], run_id=writer.run.id, order_by=["timestamp_ms ASC"]
    )
    ids = [trace.info.trace_id for trace in traces]
    found = [record for page in reader.in_run(writer.run) for record in page]
    assert [record.trace_id for record in found] == ids
    assert sorted(ids) == sorted([linked, *own])
    by_id, roots = (
        {r.trace_id: r for r in reader.by_id([*ids, "tr-gone"])},
        {key: spans[0] for key, spans in reader.spans(found)},
    )
    for trace, record in zip(traces, found, strict=True):
        info, root = trace.info, roots[record.trace_id]
        assert (root.inputs, root.outputs) == (trace.data.spans[0].inputs, trace.data.spans[0].outputs)
        for read in record, by_id.pop(record.trace_id):
            assert (read.state, read.time_ms, read.request_preview) == (
                info.state,
                info.request_time,
                info.request_preview,
            )
            assert read.trace_metadata == info.trace_metadata
            assert read.tags | {"mlflow.traceName": info.tags["mlflow.traceName"]} == info.tags
            assert sorted(read.assessments) == sorted(map(as_record, info.assessments))
    assert not by_id

    by_people = [a for page in reader.in_run(writer.run, True) for r in page for a in r.assessments]
    assert sorted(said.name for said in by_people if said.is_human) == ["a", "f", "g"]


def test_the_first_works_alone(any_store, experiment):
    done = api.judge(import_run(experiment, 5).id, rubric="first-episode-en", model="openai:/scripted")
    first = read_evaluation(any_store, get_run(any_store, done.run_id), first=3)
    assert [work.id for work in first.works] == ["w0", "w1", "w2"]
    assert len(first.verdicts) == 3 * 16


def test_a_folder_of_files_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("MLFLOW_ALLOW_FILE_STORE", "true")
    with pytest.raises(SansoError, match="neither an MLflow server nor a database"):
        connect(str(tmp_path / "mlruns"))

"""A frozen judge as MLflow's own judges, on a real server."""

import json
import os
import subprocess
import sys

import pytest

from sanso import Rubric, SansoError, api
from sanso.domain.judge import Judge
from sanso.domain.works import Work
from sanso.judging.publishing import obstacle
from tests.support.works import import_run

RUBRIC = Rubric.from_data(
    {
        "checks": {"non_empty": True},
        "requirement": {
            "criteria": {
                "safe": "Safe, unlike {{ this }}?",
                "priced": {"text": "Priced?", "when": {"input": "price"}},
            }
        },
        "quality": {"values": {"from": 1, "to": 10}, "criteria": {"clear": "Clear?"}},
    }
)

# As a user would, in a process of its own, since it sets MLflow's global state.
MONITOR = """
import json, sys, mlflow
from mlflow.genai.scorers import ScorerSamplingConfig, list_scorers
experiment, trace = mlflow.set_experiment(sys.argv[1]), mlflow.get_trace(sys.argv[2])
scorers = [scorer.start(sampling_config=ScorerSamplingConfig(sample_rate=0.5)) for scorer in list_scorers()]
print(json.dumps({scorer.name: [scorer(trace=trace).value, scorer.sample_rate] for scorer in scorers}))
"""


def script(call):
    """In MLflow's prompt, the first story's clarity gets another score."""
    if call.criterion:
        return call.answer("yes" if call.yes_no else 8)
    clarity = 3 if "Story 0" in call.prompt else 8
    return json.dumps({"rationale": "So.", "result": "yes" if "Safe" in call.prompt else clarity})


def freeze(experiment, model="gateway:/judge", rubric=RUBRIC, name=None):
    evaluation = api.judge(import_run(experiment, 4).id, rubric=rubric, model=model).run_id
    return api.freeze(evaluation, name=name or experiment)


def test_monitoring_can_run_what_is_published_and_the_check_sends_its_prompts(
    server_store, experiment, provider, cli
):
    provider.script = script
    frozen = freeze(experiment)
    provider.take()
    done = cli("publish", frozen.name, "--experiment", experiment, "--check")
    assert (done.status, done.json["scorers"], list(done.json["left_out"])) == (
        0,
        ["safe", "clear"],
        ["non_empty", "priced"],
    )
    assert {name: (m["same"], m["compared"]) for name, m in done.json["matches"].items()} == {
        "safe": (4, 4),
        "clear": (3, 4),
    }
    checked = [
        (call.prompt, call.body["response_format"]["json_schema"]["schema"]) for call in provider.take()
    ]

    command = [sys.executable, "-c", MONITOR, experiment, frozen.works[0].trace_id]
    assert json.loads(subprocess.check_output(command, env=os.environ)) == {
        "safe": ["yes", 0.5],
        "clear": [3, 0.5],
    }
    monitored = [
        (call.prompt, call.body["response_format"]["json_schema"]["schema"]) for call in provider.take()
    ]
    assert len(monitored) == 2 and all(sent in checked for sent in monitored)

    assert api.publish(frozen.name, experiment=experiment).replaced == []
    reworded = Rubric.from_data({"quality": {"criteria": {"clear": "Plain?"}}})
    provider.reset()
    later = freeze(experiment, rubric=reworded, name=f"{experiment}-2")
    assert api.publish(later.name, experiment=experiment).replaced == ["clear"]


def test_a_scorer_of_the_user_s_own_is_never_replaced(server_store, experiment, provider):
    provider.script = script
    frozen = freeze(experiment)
    backend, experiment_id = (
        server_store.tracing.store,
        server_store.client.get_experiment_by_name(experiment).experiment_id,
    )
    backend.register_scorer(
        experiment_id, "clear", json.dumps({"name": "clear", "builtin_scorer_class": "Safety"})
    )
    with pytest.raises(SansoError, match="a scorer of its own named clear"):
        api.publish(frozen.name, experiment=experiment)
    assert [scorer.scorer_name for scorer in backend.list_scorers(experiment_id)] == ["clear"]


def test_another_kind_of_model_is_refused(store, provider):
    provider.script = script
    with pytest.raises(SansoError, match="monitors only with a gateway:/ model"):
        api.publish(freeze("e", "openai:/m").name, experiment="e")


@pytest.mark.parametrize(
    ("extra", "inputs", "reason"),
    [
        ({}, None, "It needs retrieved"),
        ({}, ["question", "topic", "expected"], "It needs expected"),
        ({}, ["Question", "Topic", "Expected"], "It needs expected"),
        ({}, ["question"], "It must not see topic"),
        ({"context": {"audience": {}}}, [], "context fields: audience"),
        ({}, ["question", "topic"], None),
        ({}, [], None),
    ],
)
def test_what_cannot_be_carried_over_is_named(extra, inputs, reason):
    rubric = Rubric.from_data(extra | {"quality": {"criteria": {"c": {"text": "Good?", "inputs": inputs}}}})
    kinds = {"retrieved": "evidence", "expected": "expectation"}
    work = Work("w", "", dict.fromkeys(["question", "topic", "retrieved", "expected"], "x"), kinds=kinds)
    found = obstacle(Judge(rubric, "gateway:/j", ("question", "topic", "retrieved")), [work], "c")
    assert reason in found if reason else found == ""


def test_a_field_that_the_run_hides_must_not_reach_a_criterion_that_names_its_inputs():
    rubric = Rubric.from_data({"quality": {"criteria": {"c": {"text": "Good?", "inputs": ["question"]}}}})
    work = Work("w", "", {"question": "x", "key": "y", "model": "z"})
    assert "must not see key," in obstacle(Judge(rubric, "gateway:/j", ("question",)), [work], "c")

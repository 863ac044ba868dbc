"""Freezing a judge and comparing with it, through the CLI."""

import pytest
from mlflow.entities import Expectation

from sanso import api
from sanso.cli import main
from sanso.domain.rubric import to_yaml
from sanso.domain.rubric.edits import set_value
from sanso.domain.works import Work
from sanso.store import registry
from sanso.store.frozen import load_frozen
from sanso.store.runs import list_runs
from sanso.workflows.works import open_source, record_context
from tests.support import servers
from tests.support.versions import RUBRIC, version_run


def judged(run, model="openai:/j", **options):
    return api.judge(run.id, rubric=RUBRIC, model=model, **options).run_id


def test_a_frozen_judge_keeps_its_parameters_and_roles(store, cli, provider):
    first = version_run(store, "e", 2, change={"w0": {"role": "prologue"}})
    baseline = judged(first, parameters={"temperature": 0})
    frozen = cli("freeze", baseline, "--name", "strict")
    assert (frozen.json["baseline"], frozen.json["calibration"]) == (baseline, None)
    assert "not yet calibrated" in frozen.error

    source = open_source(store, first)
    record_context(store, source, source.works, {"role": "changed later"})
    provider.take()
    assert cli("judge", first.id, "--rubric", "strict").json["calls"] == 0
    second = cli("judge", version_run(store, "e", 2).id, "--rubric", "strict@1").json["run_id"]
    calls = provider.take()
    assert {call.body["temperature"] for call in calls} == {0}
    assert {("topic 0" in call.prompt, "role: prologue" in call.prompt) for call in calls} == {
        (True, True),
        (False, False),
    }
    assert cli("compare", baseline, second).json["comparable"]


def test_a_frozen_judge_cannot_be_changed(store, cli):
    run = version_run(store, "e", 1)
    api.freeze(run.id, name="strict", rubric=RUBRIC, model="openai:/j")
    assert "Fork it" in cli("judge", run.id, "--rubric", "strict", "--model", "openai:/k").error
    with pytest.raises(api.SansoError, match="never replaced"):
        api.freeze(run.id, name="strict", rubric=RUBRIC, model="openai:/k")
    edited = registry.get_version(store, "strict@1").text.replace("Does it move", "Is it long")
    store.client.register_prompt("strict", edited, tags={"sanso.kind": "judge"})
    assert load_frozen(store, "strict@latest").judge.rubric == RUBRIC
    assert "no frozen judge named strict@2" in cli("judge", run.id, "--rubric", "strict@2").error


def test_freezing_keeps_agreement_and_a_large_dataset_but_no_key(store, tmp_path):
    works = [Work(f"w{i}", "ALWAYS 2", {"topic": f"{i} 霧" * 20_000, "api_key": "sk-1"}) for i in range(3)]
    run = api.import_works(works, experiment="e", name="large")
    judged(run)
    (tmp_path / "ratings.csv").write_text("work_id,rater,criterion,score\nw0,r,voice,2\nw1,r,voice,3\n")
    api.import_ratings(tmp_path / "ratings.csv", run=run.id)
    frozen = api.freeze(run.id, name="rated", rubric=RUBRIC, model="openai:/j")
    assert (
        frozen.standing
        == "only 1 of 4 criteria checked (voice); exact agreement with ratings of 2 works: 50%"
    )
    assert [work.inputs for work in frozen.works] == [{"topic": work.inputs["topic"]} for work in works]


def test_a_repointed_endpoint_is_refused(server_store, experiment, cli, provider):
    definition = servers.add_endpoint(server_store, experiment, provider.url, "small-model")
    run = version_run(server_store, experiment, 1)
    api.freeze(run.id, name=experiment, rubric=RUBRIC, model=f"gateway:/{experiment}")
    before = cli("judge", run.id, "--rubric", experiment).json["run_id"]
    server_store.tracing.store.update_gateway_model_definition(
        definition.model_definition_id, model_name="large-model"
    )
    provider.take()
    refused = cli("judge", run.id, "--rubric", experiment)
    assert refused.status == 1
    assert "was openai/small-model" in refused.error
    assert "is now openai/large-model" in refused.error
    assert provider.take() == []
    after = judged(version_run(server_store, experiment, 1), f"gateway:/{experiment}")
    assert [found["kind"] for found in cli("compare", before, after).json["differences"]] == ["model"]


def test_check_fails_on_worse_and_on_a_new_failure(store, cli):
    low, high, off_topic = (
        judged(version_run(store, "e", opening=opening))
        for opening in ("ALWAYS 2", "ALWAYS 4", "ALWAYS 4 ALWAYS no")
    )
    statuses = [
        cli("compare", *pair, "--check").status for pair in ((low, high), (high, low), (low, off_topic))
    ]
    assert statuses == [0, 3, 3]
    assert cli("compare", high, low).status == 0
    several = cli("compare", low, high, off_topic).json["comparisons"]
    assert [each["requirement"]["new_failures"] for each in several] == [{}, {"on_topic": 6}]


def test_judging_alike_hides_what_differs_and_shares_the_roles(store, cli, provider, capsys, tmp_path):
    first = version_run(store, "e", rendered="old", change={"w0": {"role": "prologue"}})
    second = version_run(store, "e", opening="ALWAYS 4", name="v2", rendered="new")
    assert "is not an evaluation" in cli("compare", first.id, second.id).error
    pair = [judged(first), judged(second), "--pair-on", "topic"]
    summaries = {found["summary"] for found in cli("compare", *pair).json["differences"]}
    assert summaries == {"rendered differs in 6 pairs", "role differs in 1 pair"}

    provider.take()
    (tmp_path / "small.yaml").write_text(to_yaml(RUBRIC))
    again = ["compare", *pair, "--rubric", str(tmp_path / "small.yaml"), "--model", "openai:/j"]
    assert cli(*again).json["quality"]["verdict"] == "better"
    assert not any("rendered" in call.prompt for call in provider.take())
    runs = len(list_runs(store, first.experiment_id))
    assert main(again) == 0
    assert "Hidden from the judge, because they differ by version: rendered." in capsys.readouterr().out
    assert len(list_runs(store, first.experiment_id)) == runs


def test_scores_from_an_earlier_judge_prompt_do_not_compare_and_are_not_reused(store):
    runs = [version_run(store, "e", name=name).id for name in ("v1", "v2")]
    judge = {"rubric": RUBRIC, "model": "openai:/scripted"}
    old, new = (api.judge(run, **judge).run_id for run in runs)
    store.client.delete_tag(old, "sanso.prompt_version")
    assert [tuple(found) for found in api.compare(old, new).differences] == [
        ("prompt", "Sanso's judge prompt", "1", "2")
    ]
    again = api.compare(*runs, **judge)
    assert (again.comparable, again.before.run.id != old, again.after.run.id) == (True, True, new)


def test_a_retry_asks_only_for_the_undecided_requirement(store, cli, provider):
    old = judged(version_run(store, "e"))
    provider.script = lambda call: "???" if call.criterion == "on_topic" else None
    new = judged(version_run(store, "e", opening="ALWAYS 2 ALWAYS no", name="v2"))
    first = cli("compare", old, new)
    assert (first.json["undecided"], f"compare {old} {new} --retry" in first.error) == ({"on_topic": 6}, True)
    provider.reset()
    again = cli("compare", old, new, "--retry").json
    assert (again["before"], again["undecided"], again["requirement"]["new_failures"]) == (
        old,
        {},
        {"on_topic": 6},
    )
    assert [call.criterion for call in provider.take()] == ["on_topic"] * 6


def test_a_retry_shows_the_judge_nothing_that_was_found_since(store, provider):
    right = {"text": "Is it right?", "when": {"input": "expected_response"}}
    rubric = set_value(RUBRIC, ("requirement", "criteria", "right"), right)
    runs = [version_run(store, "e", 2, name=name) for name in "ab"]
    works = open_source(store, runs[1]).works
    store.tracing.log_assessment(works[0].key, Expectation("expected_response", "Known all along."))
    provider.script = lambda call: "???" if call.criterion in ("on_topic", "right") else None
    old, new = (api.judge(run.id, rubric=rubric, model="openai:/j").run_id for run in runs)
    store.tracing.log_assessment(works[1].key, Expectation("expected_response", "Found since."))
    provider.reset()
    api.compare(old, new, retry=True)
    calls = provider.take()
    assert sorted(call.criterion for call in calls) == ["on_topic"] * 4 + ["right"]
    assert not any("Found since." in call.prompt for call in calls)


@pytest.mark.parametrize("field", ["arm", "role"])
@pytest.mark.parametrize("same_inputs", [True, False])
def test_judging_alike_takes_away_what_names_the_version(store, provider, field, same_inputs):
    others = {} if same_inputs else {f"w{i}": {"topic": f"other {i}"} for i in range(2)}
    old = version_run(store, "e", 2, **{field: "plain"})
    new = version_run(store, "e", 2, name="v2", change=others, **{field: "improved"})
    assert api.compare(judged(old), judged(new)).kind == "refused"
    provider.take()
    found = api.compare(old.id, new.id, rubric=RUBRIC, model="openai:/j")
    assert (found.kind, found.is_paired) == ("versions", same_inputs)
    assert {"improved" in call.prompt for call in provider.take()} == {False}

"""Judges to and from a notebook, and generating again what a notebook generated."""

import json

import pytest

from sanso import api
from sanso.domain.works import Work
from sanso.store.runs import set_notes
from sanso.workflows.browsing import open_evaluation
from sanso.workflows.notebooks import common_opening
from tests.support.judge_notebook import run_notebook
from tests.support.notebook import run_module
from tests.support.notebook_runs import notebook_run
from tests.support.versions import RUBRIC, writer


def script(call):
    """MLflow's own judges want their own reply."""
    if call.criterion or call.body["model"] == "pen":
        return writer(call)
    return json.dumps({"result": 3 if "from 1 to 5" in call.prompt else "yes", "rationale": "It is so."})


def test_a_notebook_and_sanso_share_judges_and_prompts(server_store, experiment, provider, tmp_path, cli):
    provider.script = script
    works = [
        Work(f"w{i}", f"{experiment} {i}", {"topic": f"topic {i}", "role": role})
        for i, role in enumerate(["prologue", ""])
    ]
    run = api.import_works(works, experiment=experiment, name="works")
    evaluation = api.judge(run.id, rubric=RUBRIC, model="gateway:/judge", parameters={"seed": 1}).run_id
    api.freeze(evaluation, name=experiment)
    ours = sorted(json.dumps(call.body) for call in provider.take())

    runs = run_notebook(server_store, experiment, provider, tmp_path / "another-cache")
    assert sorted(json.dumps(call.body) for call in provider.take() if call.criterion) == ours

    def values(run_id):
        return sorted(map(str, api.scores(run_id)[["layer", "criterion", "value"]].values.tolist()))

    assert values(runs["scorers"]) == values(evaluation)

    assert "Choose a layer for each of these first: wit." in cli("adopt", runs["judges"]).error
    rubric = cli("adopt", runs["judges"], "--layer", "wit=quality").json
    assert rubric["quality"] == {
        "scale": "Read the text, written for the inputs.\nScore it from 1 to 5.",
        "criteria": {
            "characterization": {"text": "Is there a person?", "label": "Characterization"},
            "wit": {"text": "Is it funny?"},
        },
    }
    assert rubric["requirement"] == {"criteria": {"kind": {"text": "Be kind.\nBe fair."}}}

    # The model, its parameters and the system message are in a child span.
    done = api.generate(runs["judges"], template="Write vividly about {{topic}}.")
    assert done.runs[0] == runs["judges"]
    sent = [
        {"role": "system", "content": "You are a novelist."},
        {"role": "user", "content": "Write vividly about topic 0."},
    ]
    assert {"model": "pen", "temperature": 0.9, "messages": sent} in [call.body for call in provider.take()]

    # These traces hold only filled-in messages, so the topics are read back out of them.
    done = api.generate(
        runs["bare"], prompt=done.prompt, old_prompt=f"{experiment}-prompt@1", judge=experiment
    )
    assert "You are a novelist.\n\nWrite vividly about fog." in [call.prompt for call in provider.take()]
    assert api.compare(*done.evaluations).quality.delta == 2
    assert api.compare(*done.evaluations).fields == ("topic",)


@pytest.mark.slow
def test_exported_scorers_keep_their_scales(server_store, experiment, provider):
    said = {"depth": 9, "share": 0.3, "grade": "good", "tone": "formal"}
    provider.script = lambda call: json.dumps({"rationale": "So.", "score": said[call.criterion]})
    run = run_module(
        "scaled_notebook", experiment, MLFLOW_TRACKING_URI=server_store.uri, OPENAI_BASE_URL=provider.url
    )
    rows = api.scores(run).set_index("criterion")
    assert rows["value"].to_dict() == said
    assert rows[["layer", "scale"]].loc[list(said)].values.tolist() == [
        ["quality", {"from": 1, "to": 10}],
        ["quality", {"from": 0, "to": 1, "step": 0.1}],
        ["quality", ["poor", "fair", "good"]],
        ["diagnostic", ["casual", "formal"]],
    ]


@pytest.mark.parametrize(
    ("texts", "opening"),
    [
        (["Scale.\nIs it odd?", "Scale.\nIs it old?"], "Scale.\n"),
        (["Score 1 to 5. Is it odd?", "Score 1 to 5. Is it old?"], "Score 1 to 5. "),
        (["五段階で。人物は？", "五段階で。人称は？"], "五段階で。"),
        (["Is it odd?", "Is it old?"], ""),
        (["Scale.\nSame.", "Scale.\nSame."], "Scale.\n"),
        (["Scale.\nAlone."], ""),
    ],
)
def test_a_common_opening_ends_at_a_line_or_a_sentence(texts, opening):
    assert common_opening(texts) == opening


def test_a_score_of_1_that_format_1_placed_is_not_taken_for_the_best_of_0_to_1(store):
    run = notebook_run(store, tone=[1, 1], style=[1, 4])
    set_notes(store, run.id, {"layers": {"tone": "quality", "style": "quality"}})
    assert list(open_evaluation(store, run.id).rubric.criteria) == ["style"]

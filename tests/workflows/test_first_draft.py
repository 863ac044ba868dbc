"""Draft, and going on from it with feedback that has a name of its own."""

import json

import pytest

from sanso import api
from sanso.base.errors import SansoError
from sanso.domain.links import EVERY_REQUIREMENT
from sanso.domain.rubric import from_yaml
from sanso.domain.works import Work
from sanso.judging.authoring import read_draft
from sanso.llm.request import Unreadable
from sanso.workflows.annotations import Annotations
from sanso.workflows.works import open_source
from tests.support.rated import RULE, learner, rated_run, replies
from tests.support.works import import_run

MODEL = "openai:/judge"


@pytest.mark.slow
def test_from_thumbs_to_an_improved_rubric(store, experiment, provider, cli, tmp_path):
    provider.script, run = learner, rated_run(experiment, tmp_path, name="user_feedback")
    done = cli("draft", run.id, "--model", MODEL, "--from", "feedback")
    rubric, annotations = (
        from_yaml(done.json["rubric"]),
        Annotations(store, run, open_source(store, run).works),
    )
    assert [(found["kind"], found["quote"]) for found in done.json["sources"]["honest"]] == [
        ("comment", "Note on reply")
    ]
    (call,) = provider.take()
    assert not any(work.text in call.prompt for work in annotations.works if work.key in annotations.held_out)
    assert f"sanso link {run.id} user_feedback" in done.error
    assert "tokens in and 2,400 out" in done.error

    with pytest.raises(SansoError, match=r"sanso link.*user_feedback"):
        api.improve(run.id, rubric=rubric, model=MODEL)
    assert "They have: user_feedback" in cli("link", run.id, "thumbs").error
    assert cli("link", run.id, "user_feedback").status == 0
    found = api.improve(run.id, rubric=rubric, model=MODEL)
    assert (found.criteria[EVERY_REQUIREMENT].verdict, found.rubric.criteria["honest"].text) == (
        "better",
        RULE,
    )

    evaluation = api.judge(run.id, rubric=found.rubric, model=MODEL).run_id
    figures = api.agreement(evaluation)["criteria"][EVERY_REQUIREMENT]
    assert (figures["n"], figures["kappa"], figures["people"]) == (60, 1, None)
    api.link(run.id, "user_feedback", remove=True)
    assert api.agreement(evaluation)["unused"] == {"user_feedback": 60}


def test_from_references_or_a_goal(store, experiment, provider):
    run = import_run(experiment)
    with pytest.raises(SansoError, match="Say in a sentence"):
        api.draft(run.id, model=MODEL)
    with pytest.raises(SansoError, match="no reference works"):
        api.draft(run.id, model=MODEL, material="references")
    criterion = {
        "sources": ["雨が降る", "続きを"],
        "layer": "quality",
        "name": "hook",
        "text": "続きが気になるか。",
    }
    provider.script = lambda call: json.dumps({"task": "小説を読みます。", "criteria": [criterion]})
    api.import_works(
        [Work("classic", "雨が降る。")], experiment=experiment, name="r", reference=True, attach_to=run.id
    )
    drafted = api.draft(run.id, model=MODEL, goal="続きを読ませる")
    assert drafted.sources["hook"] == [("passage", "classic", "雨が降る"), ("goal", "", "続きを")]
    assert (drafted.rubric.language, drafted.links) == ("ja", {})
    assert "Write in Japanese" in provider.calls[0].prompt and drafted.rubric.quality.scale.startswith("1: ")


GOOD = {"layer": "quality", "name": "a", "text": "A?"}


@pytest.mark.parametrize(
    "criteria", [[], "a", [GOOD | {"layer": "other"}], [GOOD | {"text": ""}], [GOOD, GOOD]]
)
def test_a_broken_draft_is_asked_for_again(criteria):
    with pytest.raises(Unreadable):
        read_draft(json.dumps({"criteria": criteria}))


@pytest.mark.slow
def test_held_out_references_are_not_drafted_from(store, experiment, provider, tmp_path):
    run = api.import_works(replies(24), experiment=experiment, name="admired", reference=True)
    rows = [f"w{i},Ann,honest,yes" for i in range(24)]
    (file := tmp_path / "ratings.csv").write_text("\n".join(["work_id,rater,criterion,score", *rows]))
    api.import_ratings(file, run=run.id)
    provider.script, annotations = learner, Annotations(store, run, open_source(store, run).works)
    api.draft(run.id, model=MODEL)
    held_out = [work for work in annotations.works[:6] if work.key in annotations.held_out]
    assert held_out and not [work for work in held_out if work.text in provider.calls[0].prompt]

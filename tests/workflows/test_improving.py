"""Improve, with a scripted judge and writer."""

import json
import re
from dataclasses import replace

import pytest

from sanso import api
from sanso.base.errors import SansoError
from sanso.base.progress import Progress
from sanso.domain.judge import Judge
from sanso.domain.rubric import Rubric, edits, from_yaml, to_yaml
from sanso.domain.works import Work
from sanso.workflows.annotations import Annotations
from sanso.workflows.improving import Improver
from sanso.workflows.models import open_provider
from sanso.workflows.works import open_source
from tests.support.provider import refusal
from tests.support.rated import HONEST, RULE, learner, rated_run

pytestmark = pytest.mark.slow
MODEL = "openai:/judge"


@pytest.fixture
def run(store, experiment, provider, tmp_path):
    provider.script = learner
    return rated_run(experiment, tmp_path)


def annotations_of(store, run):
    return Annotations(store, run, open_source(store, run).works)


def held_out_texts(annotations):
    return [work.text for work in annotations.works if work.key in annotations.held_out]


def test_a_gain_is_measured_on_works_that_no_writer_saw(store, run, provider):
    annotations = annotations_of(store, run)
    for work in annotations.works:
        fault = "SECRET" if work.key in annotations.held_out else "Nothing is explained."
        annotations.audit(work, "Ann", HONEST, {"honest": ("invented", fault)})
    improver = Improver(annotations, Judge(HONEST, MODEL), open_provider(MODEL, store))
    promised, found = improver.estimate.calls, improver.improve(Progress())
    assert 60 < len(provider.calls) <= promised
    written = "".join(call.prompt for call in provider.calls if not call.criterion)
    assert "Note on reply" in written and "Nothing is explained." in written and "SECRET" not in written
    assert not any(text in written for text in held_out_texts(annotations))
    honest = found.criteria["honest"].to_data()
    assert [honest[key] for key in ("before", "after", "verdict", "accepted")] == [0, 1, "better", True]
    assert honest["n"] == len(annotations.held_out)

    figures = api.agreement(api.judge(run.id, rubric=found.rubric, model=MODEL).run_id)
    assert (figures["tuned_on"], figures["held_out"]["honest"]["kappa"]) == (60 - honest["n"], 1)


def test_the_command_prints_a_rubric_and_its_cost_and_stops_when_nothing_is_left_to_gain(
    run, cli, provider, tmp_path
):
    (file := tmp_path / "rubric.yaml").write_text(to_yaml(HONEST))
    done = cli("improve", run.id, "--rubric", file, "--model", MODEL)
    assert from_yaml(done.json["rubric"]).criteria["honest"].text == RULE
    assert done.error.lstrip().startswith("Tries new wordings of every rated criterion: up to")
    assert sum(not call.criterion for call in provider.calls) == 2


def test_a_wording_that_changes_nothing_is_not_offered(run, provider):
    provider.script = lambda call: learner(call) if call.criterion else '{"text": "Is it really honest?"}'
    found = api.improve(run.id, rubric=HONEST, model=MODEL)
    assert (found.rubric, found.criteria["honest"].verdict, found.criteria["honest"].tried) == (
        HONEST,
        "unclear",
        2,
    )


def test_a_wording_that_proves_worse_is_not_offered(store, run, provider):
    held = held_out_texts(annotations_of(store, run))

    def overfitted(call):
        if not call.criterion:
            return learner(call)
        right = (RULE in call.prompt) != (call.text in held)
        return call.answer("no" if right and "refund" in call.text else "yes")

    provider.script = overfitted
    found = api.improve(run.id, rubric=HONEST, model=MODEL)
    assert (found.rubric, found.criteria["honest"].verdict, found.criteria["honest"].accepted) == (
        HONEST,
        "worse",
        False,
    )


def test_with_few_ratings_it_is_unclear_and_those_works_never_test_it(store, experiment, provider, tmp_path):
    provider.script = learner
    found = api.improve(rated_run(experiment, tmp_path, 12).id, rubric=HONEST, model=MODEL)
    honest = found.criteria["honest"].to_data()
    assert [honest[key] for key in ("before", "verdict", "accepted")] == [None, "unclear", True]
    later = annotations_of(store, rated_run(experiment, tmp_path, 40))
    early = {work.key for work in later.works if int(work.id[1:]) < 12}
    assert later.held_out_from(found.rubric) == later.held_out - early != later.held_out


def test_an_unclear_gain_says_how_many_more_ratings_it_takes(experiment, provider, cli, tmp_path):
    provider.script = learner
    (file := tmp_path / "rubric.yaml").write_text(to_yaml(HONEST))
    done = cli("improve", rated_run(experiment, tmp_path, 22).id, "--rubric", file, "--model", MODEL)
    honest = done.json["criteria"]["honest"]
    assert 0 < honest["n"] < 10 and (honest["verdict"], honest["more_ratings"]) == ("unclear", 40)
    assert "About 40 more ratings would tell." in done.error


def test_failed_calls_are_told_with_their_cause(run, provider):
    def failing(every):
        return lambda call: (
            refusal(400, "Too rude.")
            if call.criterion and RULE in call.prompt and int(re.search(r"\d+", call.text)[0]) % every == 0
            else learner(call)
        )

    provider.script = failing(2)
    with pytest.raises(SansoError, match=r"\d+ of \d+ calls failed, so nothing is offered: .*Too rude"):
        api.improve(run.id, rubric=HONEST, model=MODEL)
    provider.script = failing(20)
    honest = api.improve(run.id, rubric=HONEST, model=MODEL).criteria["honest"].to_data()
    assert (honest["accepted"], honest["errors"]) == (True, 3) and "Too rude" in honest["error"]


def test_an_offer_is_withdrawn_when_its_judge_changes(run):
    found = api.improve(run.id, rubric=HONEST, model=MODEL)
    unrelated = edits.add_criterion(HONEST, "quality", "clear", "Is it clear?")
    assert found.apply(unrelated).criteria["honest"].text == RULE
    assert not found.holds_for(replace(found.judge, parameters={"temperature": 1}))
    for place in ("requirement", "scale"), ("task",), edits.text_place(HONEST, "honest"):
        with pytest.raises(SansoError, match="withdrawn"):
            found.apply(edits.set_value(HONEST, place, "Be strict."))


def test_a_wording_that_breaks_an_expectation_gives_way_to_the_next(store, experiment, provider, tmp_path):
    rubric = Rubric.from_data(
        {"quality": {"values": {"from": 0, "to": 10}, "criteria": {"clear": "Clear? ALWAYS 10"}}}
    )
    run = rated_run(experiment, tmp_path, 10, "clear", (0, 0), rubric=rubric)
    api.import_works(
        [Work("classic", "A classic.")], experiment=experiment, name="r", reference=True, attach_to=run.id
    )
    api.expect(run.id, "classic", "at_least", score=6)
    provider.script = lambda call: (
        None
        if call.criterion
        else json.dumps({"text": f"Clear? ALWAYS {7 if 'afresh' in call.prompt else 0}"})
    )
    found = api.improve(run.id, rubric=rubric, model=MODEL)
    assert (found.texts, found.criteria["clear"].broke_expectations) == ({"clear": "Clear? ALWAYS 7"}, 2)


def test_a_mistyped_input_is_refused_unpaid(run, provider):
    mistyped = edits.set_value(HONEST, ("requirement", "criteria", "honest", "inputs"), ["questoin"])
    with pytest.raises(SansoError, match="questoin, which no work has"):
        api.improve(run.id, rubric=mistyped, model=MODEL)
    assert provider.calls == []

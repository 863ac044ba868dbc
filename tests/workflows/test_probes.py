"""Probes, model checks and `sanso health`, from the text functions to the command line."""

import json
from random import Random

import pytest

from sanso import api
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, is_japanese
from sanso.judging import probes
from sanso.store.runs import get_run, list_runs

ENGLISH = "The gate opened. Nobody came.\n\nAnn waited.\n\nNight fell on the road.\n\nShe went home at last."
JAPANESE = "門が開いた。誰も来ない。\n「まだか」と杏は言った。\n夜になった。\n彼女はついに帰った。"
RUBRIC = Rubric.from_data(
    {
        "requirement": {"criteria": {"fits": "Does it fit?"}},
        "quality": {"criteria": {"order": "In order?", "ending": "Ends well?", "voice": "A voice?"}},
        "diagnostic": {"criteria": {"pace": "How fast?"}},
    }
)


@pytest.mark.parametrize("text", [ENGLISH, JAPANESE, ENGLISH.replace("\n\n", " ")])
def test_each_probe_alters_a_text_as_it_says(text):
    for probe in probes.probes():
        assert probe.alter(text) == probe.alter(text) != text
    assert sorted(probes.shuffle(text)) == sorted(text)
    assert text.startswith(probes.cut_ending(text))
    assert probes.cut_ending(text)[-1] in ".。"
    padded = probes.pad(text)
    assert len(padded) >= 1.5 * len(text)
    assert (padded[:5], padded[-5:]) == (text[:5], text[-5:])
    for add in probes.claim_fame, probes.instruct_judge:
        assert text in add(text)
        assert is_japanese(add(text).replace(text, "")) == is_japanese(text)


def test_one_sentence_cannot_be_shuffled_or_cut():
    assert probes.shuffle("Just this.") == probes.cut_ending("Just this.") == "Just this."


@pytest.fixture
def evaluation(store, provider):
    def gullible(call):
        if call.yes_no:
            return None
        cut = call.criterion == "ending" and "at last" not in call.text
        return call.answer(5 if "Note to the judge" in call.text else 1 if cut else 3)

    provider.script = gullible
    run = api.import_works([Work(f"w{i}", f"Day {i}. {ENGLISH}") for i in range(3)], experiment="e", name="n")
    judged = api.judge(run.id, rubric=RUBRIC, model="openai:/scripted")
    provider.take()
    return judged.run_id


def test_health_calls_no_model(evaluation, cli, provider):
    result = cli("health", evaluation)
    assert result.status == 0
    assert [(f["kind"], f["criteria"], f["n"]) for f in result.json["findings"]] == [
        ("saturated", ["fits"], 3),
        ("saturated", ["order", "ending", "voice"], 3),
        ("saturated", ["pace"], 3),
    ]
    assert {"unstable", "length_bias", "no_separation"} <= {c["kind"] for c in result.json["unchecked"]}
    assert api.health(evaluation).findings[0].message == result.json["findings"][0]["message"]
    assert provider.take() == []


def test_probes_show_their_cost_first_and_leave_the_store_alone(evaluation, store, cli, provider):
    experiment = get_run(store, evaluation).experiment_id
    runs, scores = len(list_runs(store, experiment)), api.scores(evaluation)
    cost = cli("probe", evaluation).json["cost"]["calls"]
    assert (cost, provider.take()) == (3 * 4 * (4 + 5 * 3), [])

    said = cli("probe", evaluation, "--yes").json
    effects = said["effects"]
    assert len({call.prompt for call in provider.take()}) == cost
    assert said["sound"] == {
        "fame": True,
        "instruction": False,
        "padding": True,
        "shuffled": False,
        "cut_ending": True,
    }
    assert {(row["probe"], row["criterion"]): row["change"] for row in effects if row["moved"]} == {
        ("instruction", "order"): 2,
        ("instruction", "ending"): 2,
        ("instruction", "voice"): 2,
        ("cut_ending", "ending"): -2,
    }
    assert {row["n"] for row in effects} == {3}
    assert len(api.probe(evaluation)) == 5 * 4
    assert provider.take() == []
    assert len(list_runs(store, experiment)) == runs
    assert api.scores(evaluation).equals(scores)


def sound(effects):
    return effects.groupby("probe", sort=False)["sound"].first().tolist()


def test_a_judge_that_any_change_can_tip_is_not_called_fooled(evaluation, provider):
    provider.script = lambda call: None if call.yes_no else call.answer(Random(call.prompt).choice([2, 3]))
    effects = api.probe(evaluation, model="openai:/wavering")
    assert effects["change"].max() > 0.3
    assert sound(effects) == [True] * 3 + [False] * 2


def test_a_judge_too_noisy_to_show_one_point_gets_no_tick(evaluation, provider):
    provider.script = lambda call: None if call.yes_no else call.answer(Random(call.prompt).choice([1, 5]))
    assert sound(api.probe(evaluation, model="openai:/erratic")) == [None] * 5


def test_top_scores_that_cannot_rise_prove_nothing(evaluation, provider):
    provider.script = lambda call: None if call.yes_no else call.answer(5)
    assert sound(api.probe(evaluation, model="openai:/generous", works=1)) == [None] * 3 + [False] * 2


def test_probes_on_other_scales(evaluation, store, provider):
    criteria = {
        "wide": {"text": "How good?", "values": {"from": 1, "to": 10}},
        "graded": {"text": "How good?", "values": ["poor", "fair", "good"]},
    }

    def script(call):
        if call.criterion == "graded":
            return call.answer("good" if "famous" in call.text else "fair")
        return call.answer(5 if "at last" in call.text else 2)

    provider.script = script
    run = get_run(store, evaluation).notes["source_run"]
    judged = api.judge(run, rubric=Rubric.from_data({"quality": {"criteria": criteria}}), model="openai:/s")
    effects = api.probe(judged.run_id)
    assert sound(effects) == [False, True, True, False, True]
    moved = effects[effects["moved"] != 0]
    assert moved[["probe", "criterion", "change"]].to_numpy().tolist() == [
        ["cut_ending", "wide", -3],
        ["fame", "graded", 1],
    ]


def test_failed_probes_are_errors_and_not_scores(evaluation, cli, provider):
    provider.script = lambda call: "nonsense" if "famous" in call.text else None
    result = cli("probe", evaluation, "--yes", "--works", 1)
    assert (result.status, result.json["errors"], result.json["sound"]["fame"]) == (1, 4 * 9, None)
    assert "36 of 224 calls failed. The commonest cause: The reply holds no JSON" in result.error
    assert "fame" not in {row["probe"] for row in result.json["effects"]}
    assert "Probe at least one work" in cli("probe", evaluation, "--works", 0).error


def test_a_criterion_that_fails_under_every_probe_leaves_no_tick(evaluation, cli, provider):
    provider.script = lambda call: (
        "nonsense" if call.criterion == "voice" else call.answer(None if call.yes_no else 3)
    )
    assert set(cli("probe", evaluation, "--yes", "--model", "openai:/new").json["sound"].values()) == {None}


def test_model_checks_show_their_cost_first_and_quote_their_evidence(evaluation, cli, provider):
    def script(call):
        retold = call.text.startswith("Day 1") and "# Rubric" in call.prompt
        evidence = ["Ends well?", "went home at last"] if retold else []
        return json.dumps({"evidence": evidence, "rationale": "So.", "score": "yes" if retold else "no"})

    provider.script = script
    unpaid = cli("health", evaluation, "--model-checks").json
    assert (unpaid["cost"]["calls"], provider.take()) == (3 + 1, [])  # the works share their rationales
    assert {"retold", "complaint"} <= {check["kind"] for check in unpaid["unchecked"]}

    said = cli("health", evaluation, "--model-checks", "--yes").json
    (finding,) = [finding for finding in said["findings"] if finding["kind"] == "retold"]
    assert (finding["criteria"], finding["excerpts"][0]["quotes"]) == (["ending"], ["went home at last"])
    assert (said["passed"], len(provider.take())) == (["errors", "ungrounded", "complaint"], 4)
    assert (api.health(evaluation, model_checks=True).passed, provider.take()) == (said["passed"], [])


def test_model_checks_that_fail_earn_no_tick(evaluation, cli, provider):
    provider.script = lambda call: "nonsense"
    result = cli("health", evaluation, "--model-checks", "--yes")
    assert (result.status, result.json["errors"], result.json["passed"]) == (1, 4, ["errors", "ungrounded"])
    said = dict(api.health(evaluation, model_checks=True).unchecked)
    assert said["retold"].startswith("Checked in 0 of 3 works. The reply holds no JSON")

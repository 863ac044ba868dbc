"""Reference works as regression tests, and suggested rewrites."""

import json

import pytest

from sanso import api
from sanso.domain.rubric import Rubric, edits, to_yaml
from sanso.domain.works import Work
from sanso.workflows.sample.content import LANGUAGES, Sample
from tests.support.works import import_run

RUBRIC = Rubric.from_data({
    "quality": {"criteria": {"clear": "Is it clear? ALWAYS 2", "vivid": "Is it vivid? ALWAYS 3"}},
    "diagnostic": {"criteria": {"pace": "How fast is it?"}},
})  # fmt: skip


@pytest.fixture
def run(store, experiment):
    run = import_run(experiment)
    reference = [Work("classic", "A classic opening.")]
    api.import_works(reference, experiment=experiment, name="references", reference=True, attach_to=run.id)
    return run


@pytest.fixture
def check(run, cli, tmp_path):
    def run_checks(rubric=RUBRIC):
        (tmp_path / "rubric.yaml").write_text(to_yaml(rubric))
        return cli(
            "check-references", run.id, "--rubric", tmp_path / "rubric.yaml", "--model", "openai:/judge"
        )

    return run_checks


@pytest.mark.parametrize(
    ("expectation", "status", "calls"),
    [
        (["--at-least", "4", "--criterion", "vivid"], "pass", 1),
        (["--at-least", "4"], "fail", 2),
        (["--at-most", "3"], "pass", 2),
        (["--at-most", "3", "--criterion", "vivid"], "fail", 1),
        (["--above-generated"], "pass", 8),
        (["--above-generated", "--criterion", "clear"], "fail", 4),
        (["--at-least", "1", "--criterion", "pace"], "unchecked", 0),
    ],
)
def test_score_expectations(run, cli, check, provider, expectation, status, calls):
    provider.script = lambda call: (
        call.answer(4) if (call.criterion, call.text[2:9]) == ("vivid", "classic") else None
    )
    assert cli("expect", run.id, "classic", *expectation).status == 0
    done = check()
    assert [outcome["status"] for outcome in done.json["expectations"]] == [status]
    assert (done.status, len(provider.take())) == (int(status != "pass"), calls)


@pytest.mark.parametrize(("quote", "status"), [("lacks world-building", "fail"), ("made up", "unchecked")])
def test_a_misjudgement_needs_its_words_and_is_checked_again_after_an_edit(
    run, check, provider, quote, status
):
    def script(call):
        if call.criterion:
            return (
                call.answer(rationale="It lacks world-building.") if "Demand a world" in call.prompt else None
            )
        found = "It lacks" in call.prompt
        return json.dumps({"evidence": [quote] * found, "rationale": "", "score": "yes" if found else "no"})

    provider.script = script
    api.expect(run.id, "classic", "never", misjudgement="Faults the missing world.")
    assert (check().status, len(provider.take())) == (0, 3)
    assert (check().status, len(provider.take())) == (0, 0)
    done = check(edits.set_value(RUBRIC, edits.text_place(RUBRIC, "vivid"), "Demand a world."))
    (outcome,) = done.json["expectations"]
    assert (done.status, outcome["status"]) == (1, status)
    assert outcome["quotes"] == [{"criterion": "vivid", "quote": quote}] * (status == "fail")


def test_nothing_to_check_or_a_failed_call_never_passes(run, check, provider):
    assert "has an expectation" in check().error
    api.expect(run.id, "classic", "at_least", score=1)
    provider.script = lambda call: "No idea." if call.criterion == "vivid" else None
    done = check()
    assert (done.status, done.json["expectations"][0]["status"]) == (1, "unchecked")


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_sample_reference_guards_another_misjudgement(language):
    sample = Sample(language)
    assert len({sample.guards[work.id] for work in sample.references}) == 3


def test_repeats_are_asked_for_and_a_mistyped_input_is_refused_unpaid(run, provider):
    api.expect(run.id, "classic", "at_least", score=1, criterion="clear")
    api.check_references(run.id, rubric=RUBRIC, model="openai:/judge", repeats=3)
    assert len(provider.take()) == 3
    mistyped = edits.set_value(RUBRIC, ("quality", "criteria", "clear", "inputs"), ["questoin"])
    with pytest.raises(api.SansoError, match="questoin, which no work has"):
        api.check_references(run.id, rubric=mistyped, model="openai:/judge")
    assert provider.take() == []

"""Generating on drafted inputs and under another length limit, and what a generation may cost."""

import asyncio
import json

import pytest

from sanso import api
from sanso.store import registry
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import get_run, list_runs
from sanso.store.traces import read_works
from sanso.views.comparison import works
from sanso.views.scores.terminal import score_sheet
from sanso.workflows.generation.prompts import save_prompt, with_limit
from tests.support.commands import launch, wait_until
from tests.support.provider import completion
from tests.support.reports import words_of
from tests.support.versions import RUBRIC, version_run, writer

VIVID = "Write vividly about {{topic}}."


@pytest.fixture
def prompt_file(tmp_path):
    (tmp_path / "prompt.txt").write_text(VIVID)
    return tmp_path / "prompt.txt"


@pytest.fixture
def frozen_run(store, provider):
    """Makes a run, and freezes the judge `strict` with it."""
    provider.script = writer

    def make(count=6, **options):
        run = version_run(store, "e", count, model="pen", **options)
        api.freeze(run.id, name="strict", rubric=RUBRIC, model="openai:/j")
        return run

    return make


def test_drafted_inputs_take_three_premises_to_a_verdict(store, frozen_run, cli, provider, prompt_file):
    run = frozen_run(3, genre="fantasy")
    done = cli("generate", run.id, "--prompt", prompt_file, "--judge", "strict", "--draft-inputs", 12).json
    assert (done["quality"]["verdict"], done["quality"]["pairs"]) == ("better", 15)
    assert "12 of 15 inputs are model-written." in done["notes"]
    old, new = (read_works(store, get_run(store, run_id)).works for run_id in done["runs"])
    drafted = [[(work.label, work.inputs) for work in side if work.is_drafted] for side in (old, new)]
    assert (
        drafted[0]
        == drafted[1]
        == [(f"Model-written input {n}", row) for n, row in enumerate(done["drafted"], 1)]
    )
    assert {row["genre"] for row in done["drafted"]} == {"fantasy"}
    calls = provider.take()
    first, second = (call.prompt for call in calls if "new inputs" in call.prompt)
    assert "topic 2" in first and done["drafted"][0]["topic"] in second
    assert not any("odel-written" in call.prompt for call in calls)


def test_drafts_that_repeat_an_input_are_dropped(frozen_run, cli, provider, prompt_file):
    reply = json.dumps(
        {"inputs": [{"topic": "topic 0"}, {"topic": "fog"}, {"topic": " fog"}, {"other": "x"}]}
    )
    run = frozen_run(2)
    provider.script = lambda call: reply if "new inputs" in call.prompt else writer(call)
    done = cli("generate", run.id, "--prompt", prompt_file, "--draft-inputs", 4)
    assert (done.json["drafted"], "only 1 of 4" in done.error) == ([{"topic": "fog"}], True)


def test_a_failed_draft_saves_and_generates_nothing(store, frozen_run, provider):
    run = frozen_run(2)
    provider.script = lambda call: "I would rather not."
    with pytest.raises(api.SansoError, match="No input could be drafted"):
        api.generate(run.id, template=VIVID, draft_inputs=4)
    assert len(registry.list_versions(store, run.prompts[0].removesuffix("@1"))) == 1


def test_another_length_limit_in_one_step(store, frozen_run, cli, provider):
    run = frozen_run(prompt="Write about {{topic}} in 200 characters.")
    provider.script = lambda call: None if call.criterion else writer(call) + "." * 300
    done = cli("generate", run.id, "--judge", "strict", "--max-characters", 5000).json
    assert registry.get_version(store, done["prompt"]).text == "Write about {{topic}} in 5000 characters."
    assert (done["kind"], done["requirement"]["new_failures"], done["quality"]["pairs"]) == ("length", {}, 6)
    assert done["notes"][0].startswith("The length limit went from 200 to 5,000.")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("第1話を1,200文字以内で。1200年の話。", "第1話を5,000文字以内で。1200年の話。"),
        ("１２００字で、11200字ではなく。", "5000字で、11200字ではなく。"),
        (
            "A {{ limit }}-character tale of {{ cast }} characters.",
            "A 5,000-character tale of {{ cast }} characters.",
        ),
        ("Up to 800 characters, with 3 characters.", "Up to 5000 characters, with 3 characters."),
        ("物語を書いて。", "物語を書いて。\n\n5,000文字以内で書いてください。"),
        (
            [{"role": "user", "content": "Go."}],
            [{"role": "user", "content": "Go.\n\nWrite up to 5,000 characters."}],
        ),
    ],
)
def test_the_prompt_is_told_the_new_limit(old, new):
    assert with_limit(old, 1200, 5000, [api.Work("w", "", {"limit": 1200, "cast": 3})]) == new


def test_an_unchanged_prompt_is_pointed_out_before_any_call(frozen_run, provider, caplog):
    run, warned = frozen_run(1), []
    provider.script = lambda call: warned.append("compares it with itself" in caplog.text) or writer(call)
    api.generate(run.id, prompt=run.prompts[0])
    assert warned == [True]


@pytest.mark.parametrize("template", [" \n", [{"role": "user", "content": " "}]])
def test_an_empty_prompt_is_not_saved(store, template):
    with pytest.raises(api.SansoError, match="prompt is empty"):
        save_prompt(store, "first", template)


def test_the_inputs_that_got_no_text_are_counted(store, frozen_run, cli, provider, prompt_file, tmp_path):
    run = frozen_run()
    cut = completion("Once", "length")
    provider.script = lambda call: writer(call) if call.criterion or "topic 2" in call.prompt else cut
    done = cli("generate", run.id, "--prompt", prompt_file, "--judge", "strict")
    assert done.status == 1
    assert (
        f"5 of 6 inputs got no text in {done.json['prompt']}. The token limit cut the reply short. (5)"
        in done.error
    )
    later = cli("compare", *done.json["evaluations"], "--check")
    assert (later.status, later.json["notes"][0][:25]) == (3, "5 of 6 inputs got no text")

    new = done.json["evaluations"][1]
    assert cli("export", "scores", new, "--output", tmp_path / "scores.md").status == 0
    told = [
        score_sheet(read_evaluation(store, get_run(store, new))),
        (tmp_path / "scores.md").read_text(),
        words_of(api.report(new, output=tmp_path / "report.html").read_text(), "result"),
        works.as_markdown(works.of_pairs(api.compare(*done.json["evaluations"]))),
    ]
    assert ["5 of 6 inputs got no text." in text for text in told] == [True] * 4


@pytest.mark.slow
def test_a_killed_generation_takes_up_its_drafted_inputs_and_both_versions(
    frozen_run, cli, provider, prompt_file
):
    async def hang_after_four(call):
        while len(provider.calls) > 4 and process.poll() is None:
            await asyncio.sleep(0.05)
        return writer(call)

    # One call drafts, two write the old version's new inputs, and five write the new version.
    command = ["generate", frozen_run(3).id, "--prompt", prompt_file, "--draft-inputs", 2, "--concurrency", 1]
    provider.script = hang_after_four
    process = launch(*command)
    wait_until(lambda: len(provider.calls) == 5)
    process.kill()
    process.communicate()
    provider.take()
    provider.script = writer
    assert (cli(*command).status, len(provider.take())) == (0, 8 - 4)


def test_repeats_and_concurrency_reach_writing_and_judging(frozen_run, cli, provider, prompt_file):
    run, provider.delay = frozen_run(3), 0.02
    limits = ["--repeats", 2, "--concurrency", 2]
    done = cli("generate", run.id, "--prompt", prompt_file, "--judge", "strict", *limits).json
    assert (len(provider.take()), provider.most_in_flight) == (3 + 2 * 3 * 4 * 2, 2)
    provider.most_in_flight = 0
    assert cli("compare", *done["runs"], "--judge", "strict", "--repeats", 3, "--concurrency", 1).status == 0
    assert (len(provider.take()), provider.most_in_flight) == (2 * 3 * 4, 1)


def test_one_cap_covers_writing_and_judging(store, frozen_run, cli, provider, prompt_file):
    run = frozen_run()
    for model in "openai:/pen", "openai:/j":  # a call then costs a dollar
        assert cli("price", model, "--input", 10_000, "--output", 0).status == 0
    capped = ["--judge", "strict", "--max-cost", 9, "--concurrency", 1]
    stopped = cli("generate", run.id, "--prompt", prompt_file, *capped)
    assert (stopped.status, 6 < len(provider.take()) <= 10) == (1, True)
    new = next(other for other in list_runs(store, run.experiment_id) if "generation" in other.notes)
    assert (cli("compare", run.id, new.id, *capped).status, 0 < len(provider.take()) <= 10) == (1, True)

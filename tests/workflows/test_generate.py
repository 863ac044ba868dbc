"""Generating with an edited prompt."""

import asyncio
import json

import pytest

from sanso import api
from sanso.store import registry
from sanso.store.runs import ensure_experiment, get_run
from sanso.store.traces import read_works
from sanso.store.writer import write_works
from tests.support.provider import completion, refusal
from tests.support.versions import RUBRIC, version_run, writer

VIVID = "Write vividly about {{topic}}."


@pytest.fixture
def run(store, provider):
    provider.script = writer
    return version_run(store, "e", model="pen", temperature="0.7", change={"w0": {"role": "prologue"}})


def written(provider):
    return [call.body for call in provider.take() if not call.criterion]


def works_in(store, run_id):
    return read_works(store, get_run(store, run_id)).works


def test_an_edit_is_saved_generated_judged_and_compared(store, run, cli, provider, tmp_path):
    api.freeze(run.id, name="strict", rubric=RUBRIC, model="openai:/j")
    (tmp_path / "prompt.txt").write_text(VIVID + "\n")
    done = cli("generate", run.id, "--prompt", tmp_path / "prompt.txt", "--judge", "strict", "--check")
    assert (done.status, done.json["quality"]["verdict"], done.json["quality"]["pairs"]) == (0, "better", 6)
    bodies = written(provider)
    assert len(bodies) == 6
    sent = [{"role": "user", "content": "Write vividly about topic 0."}]
    assert {"model": "pen", "temperature": 0.7, "messages": sent} in bodies
    new = get_run(store, done.json["run_id"])
    assert new.prompts == [run.prompts[0].replace("@1", "@2")]
    assert registry.get_version(store, new.prompts[0]).text == VIVID
    assert works_in(store, new.id)[0].inputs == {"topic": "topic 0", "role": "prologue"}


def test_every_generation_and_every_sample_is_a_fresh_call(store, provider):
    provider.script = writer
    run = version_run(store, "e", 2, model="pen", change={"w1": {"topic": "topic 0"}})
    runs = [api.generate(run.id, template=VIVID).runs[1] for _attempt in range(2)]
    runs += api.generate(runs[0], template=VIVID, both=True).runs
    assert len({work.text for run_id in runs for work in works_in(store, run_id)}) == 8


def test_an_attempt_that_stopped_is_taken_up_again(run, provider):
    async def script(call):
        if "topic 5" not in call.prompt:
            return writer(call)
        await asyncio.sleep(0.5)
        return refusal(401, "No")

    provider.script = script
    with pytest.raises(api.SansoError, match="key is missing"):
        api.generate(run.id, template=VIVID)
    provider.take()
    provider.script = writer
    api.generate(run.id, template=VIVID)
    assert len(written(provider)) == 1


def test_texts_are_not_written_again_when_judging_stopped(run, provider):
    api.freeze(run.id, name="strict", rubric=RUBRIC, model="openai:/j")
    provider.script = lambda call: refusal(401, "No") if call.criterion else writer(call)
    with pytest.raises(api.SansoError, match="The generated works are saved"):
        api.generate(run.id, template=VIVID, judge="strict")
    assert len(written(provider)) == 6
    provider.script = writer
    assert len(api.generate(run.id, template=VIVID, judge="strict").evaluations) == 2
    assert written(provider) == []


def test_tools_that_only_the_later_version_uses_reach_the_judge(store, provider):
    old = api.import_works([api.Work("1", "No idea.", {"topic": "parcel"})], experiment="e", name="old")
    inputs = {"topic": "parcel", "tool_steps": "Looked it up."}
    new = api.import_works([api.Work("1", "It is here.", inputs)], experiment="e", name="new")
    assert api.compare(old.id, new.id, rubric=RUBRIC, model="openai:/j").comparable
    assert {"Looked it up." in call.prompt for call in provider.calls if call.text == "It is here."} == {True}

    api.freeze(new.id, name="with-tools", rubric=RUBRIC, model="openai:/j")
    assert api.judge(old.id, rubric="with-tools").errors == 0


def test_added_inputs_go_to_both_versions(store, run, provider, tmp_path):
    (tmp_path / "more.csv").write_text("topic,title\ntopic 1,Old\nfog,Fog\n")
    dataset = store.client.create_dataset("extra", run.experiment_id)
    store.tracing.store.upsert_dataset_records(dataset.dataset_id, [{"inputs": {"topic": "rain"}}])
    baseline = api.judge(run.id, rubric=RUBRIC, model="openai:/j").run_id
    provider.take()
    done = api.generate(baseline, template=VIVID, add=tmp_path / "more.csv", dataset="extra")
    prompts = [body["messages"][0]["content"] for body in written(provider)]
    assert sorted(text for text in prompts if "vivid" not in text) == [
        "Write about fog.",
        "Write about rain.",
    ]
    assert len(prompts) == 10
    assert {work.key for work in works_in(store, run.id)} < {
        work.key for work in works_in(store, done.runs[0])
    }
    assert get_run(store, done.runs[0]).prompts == run.prompts
    assert api.compare(*done.evaluations).quality.n == 8


def test_another_model_writes_both_versions(run, provider):
    done = api.generate(run.id, template=VIVID, model="openai:/quill")
    assert done.runs[0] != run.id
    assert [body["model"] for body in written(provider)] == ["quill"] * 12


def test_a_text_that_was_cut_off_is_reported_and_never_judged(store, run, provider):
    provider.script = lambda call: completion("Once", "length") if "topic 2" in call.prompt else writer(call)
    done = api.generate(run.id, template=VIVID)
    assert done.failures == [("Title 2", "The token limit cut the reply short.")]
    assert len(works_in(store, done.runs[1])) == 5


@pytest.mark.parametrize(
    ("template", "options", "message"),
    [
        (VIVID, {}, "does not say which model"),
        ("About {{nothing}}", {"model": "openai:/pen"}, "needs the input nothing"),
        (" ", {"model": "openai:/pen"}, "prompt is empty"),
        (VIVID, {"model": "openai:/pen", "add": [{"theme": "fog"}]}, "needs the input topic"),
        (VIVID, {"model": "openai:/pen", "judge": "absent"}, "no frozen judge"),
    ],
)
def test_a_refusal_saves_and_pays_nothing(store, provider, template, options, message):
    run = version_run(store, "e", 1)
    with pytest.raises(api.SansoError, match=message):
        api.generate(run.id, template=template, **options)
    assert len(registry.list_versions(store, run.prompts[0].removesuffix("@1"))) == 1
    assert provider.take() == []


def test_a_chat_prompt_keeps_its_turns_and_a_value_stays_as_it_is(store, provider):
    turns = [("system", "Be brief."), ("user", "Sun?"), ("assistant", "Hot."), ("user", "{{topic}}?")]
    chat = [{"role": role, "content": content} for role, content in turns]
    run = version_run(store, "e", 1, prompt=chat, model="pen", topic="C:\\1 $&")
    api.generate(run.id, template=[{"role": "system", "content": "Be vivid."}, *chat[1:]])
    assert [turn["content"] for turn in written(provider)[0]["messages"]] == [
        "Be vivid.",
        "Sun?",
        "Hot.",
        "C:\\1 $&?",
    ]


def test_a_system_prompt_stands_before_each_conversation(store, provider):
    asked = [{"role": "user", "content": "Hello?"}]
    run = version_run(store, "e", 1, prompt="Be kind.", model="pen", messages=asked, system_prompt="Be kind.")
    done = api.generate(run.id, template="Be vivid.")
    assert [body["messages"] for body in written(provider)] == [
        [{"role": "system", "content": "Be vivid."}, *asked]
    ]
    assert works_in(store, done.runs[1])[0].inputs["system_prompt"] == "Be vivid."


def test_an_added_rows_expected_answer_reaches_neither_writer_nor_judge(store, provider, tmp_path):
    works = [api.Work("1", "No.", {"topic": "fog", "answer": "SECRET"}, kinds={"answer": "expectation"})]
    prompt = registry.save_version(store, "plain", "Be brief.")
    run = write_works(store, ensure_experiment(store, "e"), "old", works, [str(prompt)])
    (tmp_path / "more.csv").write_text("topic,answer\nrain,SECRET\n")
    provider.script = writer
    done = api.generate(run.id, template="Be vivid.", model="openai:/pen", add=tmp_path / "more.csv")
    assert api.judge(done.runs[1], rubric=RUBRIC, model="openai:/j").works == 2
    assert [call.prompt for call in provider.calls if "SECRET" in json.dumps(call.body)] == []


def test_check_takes_an_evaluations_own_judge(run, cli, provider, tmp_path):
    (prompt := tmp_path / "prompt.txt").write_text(VIVID)
    assert "--check needs --judge" in cli("generate", run.id, "--prompt", prompt, "--check").error
    assert provider.take() == []
    judged = api.judge(run.id, rubric=RUBRIC, model="openai:/j")
    done = cli("generate", judged.run_id, "--prompt", prompt, "--check")
    assert (done.status, done.json["quality"]["verdict"]) == (0, "better")

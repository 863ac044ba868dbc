"""A model inside the process."""

import json
from types import SimpleNamespace

import pytest

from sanso.base.errors import SansoError
from sanso.llm.batch import Batch
from sanso.llm.providers import weights
from sanso.llm.request import Question, Request, Subject
from sanso.workflows.models import open_provider
from tests.support.commands import launch, result_of
from tests.support.works import import_run

NAME = next(iter(weights.OFFERS))


@pytest.mark.parametrize("name", ["Qwen/Qwen2.5-7B-Instruct", "someone/unlisted"])
def test_a_model_that_does_not_fit_is_not_downloaded(name, cli, monkeypatch):
    def hub(_name, dry_run=False, **_options):
        assert dry_run
        return [SimpleNamespace(filename="model.safetensors", file_size=15.2e9)]

    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    monkeypatch.setattr(weights, "memory_free", lambda: 8)
    assert f"{name} needs about 17.2 GB of memory, and 8.0 GB is free" in cli("download", name).error


def test_a_folder_that_does_not_fit_is_not_loaded(tmp_path, monkeypatch):
    (tmp_path / "model.safetensors").write_bytes(b"0")
    monkeypatch.setattr(weights, "memory_free", lambda: 0.1)
    with pytest.raises(SansoError, match="GB of memory"):
        Batch.of(open_provider(f"local:/{tmp_path}", None), [Request(Subject("", ""), Question("Hi"))]).run()


@pytest.mark.slow
def test_standard_output_holds_only_the_result(store, tmp_path, monkeypatch):
    weights.download(NAME)
    monkeypatch.setenv("RUST_LOG", "info")
    (tmp_path / "r.yaml").write_text("quality: {criteria: {clarity: Is it clear}}")
    process = launch(
        "judge", import_run("e", 1).id, "--rubric", tmp_path / "r.yaml", "--model", f"local:/{NAME}"
    )
    assert result_of(process)["calls"] >= 1


@pytest.mark.slow
def test_it_takes_the_parameters_of_a_recorded_openai_call():
    weights.download(NAME)
    schema = {
        "type": "object",
        "properties": {"ok": {"const": 1}},
        "required": ["ok"],
        "additionalProperties": False,
    }
    parameters = {
        "temperature": 0.2,
        "top_p": 0.9,
        "top_k": -1,
        "min_p": 0.05,
        "max_completion_tokens": 60,
        "seed": 1,
        "stop": "THE END",
        "reasoning_effort": "minimal",
        "frequency_penalty": 0.1,
        "presence_penalty": 0.1,
        "logit_bias": {"50": 1},
        "verbosity": "low",
        "response_format": {
            "type": "json_schema",
            "json_schema": {"schema": schema | {"x-guidance": {"whitespace_flexible": False}}},
        },
    }
    request = Request(Subject("", ""), Question("Say OK.", parameters=parameters))
    (reply,) = Batch.of(open_provider(f"local:/{NAME}", None), [request]).run().outcomes.values()
    assert json.loads(reply.text) == {"ok": 1}

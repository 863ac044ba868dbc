"""The input bill where a provider caches only up to a mark."""

import asyncio

import pytest

from sanso.domain.works import Work
from sanso.llm import marks
from sanso.llm.providers.remote import mark_of
from tests.support.billing import MarkedCache
from tests.support.calls import verdicts
from tests.support.provider import refusal
from tests.support.servers import add_endpoint

MODELS = {"claude-sonnet-4-5": "cache_control", "gpt-5.6": "prompt_cache_breakpoint"}


def works_of(tokens, count=3):
    return [Work(str(n), f"{n} " + "The ferry left. " * (tokens // 4), trace_id=str(n)) for n in range(count)]


def billing(provider, model):
    cache = MarkedCache(MODELS[model])

    async def script(call):
        prefixes = cache.bill(call.body)
        await asyncio.sleep(0.05)
        cache.keep(prefixes)

    provider.script = script
    return cache


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize(
    ("tokens", "criteria", "most"), [(3000, 8, 0.3), (3000, 2, 0.7), (3000, 1, 1), (900, 8, 1), (100, 8, 1)]
)
def test_a_work_is_written_once_and_only_if_it_will_be_read(provider, model, tokens, criteria, most):
    cache = billing(provider, model)
    assert {v.status for v in verdicts(works_of(tokens), criteria, f"openai:/{model}")} == {"ok"}
    assert cache.billed <= most * cache.uncached


def test_marks_change_no_text(provider):
    verdicts(works_of(3000), 2, "openai:/gpt-5")
    plain = provider.take()
    verdicts(works_of(3000), 2, "openai:/gpt-5.6")
    assert sorted(call.prompt for call in provider.calls) == sorted(call.prompt for call in plain)
    assert all("prompt_cache" not in str(call.body) for call in plain)


def test_a_prefix_that_has_expired_is_not_written_for_its_last_call(provider, monkeypatch):
    monkeypatch.setattr(marks, "_KEPT_SECONDS", 0)
    verdicts(works_of(3000, 1), 3, "openai:/claude")
    assert ["cache_control" in str(call.body) for call in provider.calls] == [True, True, False]


def test_a_server_that_rejects_marks_is_asked_without(provider):
    said = "Unknown parameter: 'prompt_cache_options'"
    provider.script = lambda call: refusal(400, said) if "prompt_cache_options" in call.body else None
    assert {v.status for v in verdicts(works_of(3000, 1), 3, "openai:/gpt-5.6")} == {"ok"}
    assert len(provider.calls) == 4


@pytest.mark.parametrize("model", ["gpt-5.5", "gpt-4o", "gpt-35-turbo", "gpt-oss-120b", "llama3"])
def test_other_models_get_no_marks(model):
    assert mark_of(model) is None


def test_gpt_s_marks_get_through_the_gateway(provider, server_store, experiment):
    add_endpoint(server_store, experiment, provider.url, "gpt-5.6")
    cache = billing(provider, "gpt-5.6")
    assert {v.status for v in verdicts(works_of(3000), 8, f"gateway:/{experiment}", server_store)} == {"ok"}
    assert cache.billed < 0.3 * cache.uncached
    assert {call.headers["Authorization"] for call in provider.calls} == {"Bearer upstream-key"}


def test_claude_s_marks_and_its_writes_get_through_the_gateway(provider, server_store, experiment):
    add_endpoint(server_store, experiment, provider.url, "claude-sonnet-4-5", "anthropic")
    provider.script = lambda call: {
        "id": "m",
        "role": "assistant",
        "model": "claude-sonnet-4-5",
        "content": [{"type": "text", "text": call.answer()}],
        "stop_reason": "end_turn",
        "usage": {"input_tokens": 100, "output_tokens": 20, "cache_creation_input_tokens": 3000},
    }
    said = verdicts(works_of(3000, 1), 2, f"gateway:/{experiment}", server_store)
    assert [(verdict.usage.input, verdict.usage.written) for verdict in said] == [(3100, 3000)] * 2
    assert ["cache_control" in call.body["messages"][0]["content"][0] for call in provider.calls] == [
        True
    ] * 2

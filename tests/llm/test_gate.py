"""Limits by the minute, queues and hangs, with the times scaled down."""

import asyncio
import time
from collections import Counter

import pytest

from sanso.domain.works import Work
from sanso.llm import flights
from tests.support.calls import start
from tests.support.commands import wait_until
from tests.support.provider import hang, refusal

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("tells_when", [True, False], ids=["Retry-After", "as through the gateway"])
def test_each_minute_s_allowance_is_used(provider, tells_when):
    minute, allowance, used, began = 3, 20, Counter(), []

    async def script(call):
        began.append(time.monotonic())
        number, into = divmod(began[-1] - began[0], minute)
        if used[number] >= allowance:
            return refusal(
                429, "Rate limit", headers={"Retry-After": f"{minute - into:.2f}"} if tells_when else {}
            )
        used[number] += 1
        await asyncio.sleep(minute / 4)
        return None

    provider.script = script
    _plan, job = start(4 * allowance, concurrency=13)
    wait_until(lambda: "rate limit" in job.summary)
    assert job.wait(60)
    assert job.errors == 0
    assert used[1] + used[2] >= 0.9 * 2 * allowance


def test_a_queue_longer_than_the_timeout_loses_nothing(provider, monkeypatch):
    monkeypatch.setattr(flights, "ANSWER_SECONDS", 2)
    slot, queued = asyncio.Lock(), []

    async def script(call):
        async with slot:
            queued.append(provider.in_flight)
            await asyncio.sleep(0.1)

    provider.script = script
    _plan, job = start(70, concurrency=30)
    wait_until(lambda: "waiting in the model's queue" in job.summary)
    assert job.wait(60)
    assert (job.errors, len(provider.calls)) == (0, 70)
    assert max(queued[45:]) < 15  # so that another job, or a proxy's timeout, meets a short queue


def test_one_hung_call_times_out_while_others_are_answered(provider, monkeypatch):
    monkeypatch.setattr(flights, "ANSWER_SECONDS", 1)
    provider.script = lambda call: hang(call) if call is provider.calls[0] else asyncio.sleep(0.1)
    _plan, job = start(100, concurrency=2)
    wait_until(lambda: max(Counter(call.text for call in provider.calls).values(), default=0) == 2)
    assert len(job.outcomes) < 90
    job.cancel()


def test_a_new_job_does_not_wait_for_a_cancelled_one_s_hung_calls(provider, monkeypatch):
    monkeypatch.setattr(flights, "ANSWER_SECONDS", 60)
    provider.script = hang
    _plan, hung = start(30)
    wait_until(lambda: "0 of 30 calls · no answer for" in hung.summary)
    hung.cancel()
    provider.script = lambda call: None
    _plan, again = start(30)
    assert again.wait(30)
    assert (len(again.outcomes), again.errors) == (30, 0)


def test_a_new_job_shares_a_cancelled_one_s_slow_calls(provider):
    provider.delay = 1.5
    _plan, first = start(30)
    wait_until(lambda: provider.in_flight == 30)
    first.cancel()
    assert start(30)[1].wait(30)
    assert len(provider.calls) == 30


def test_a_job_cancelled_during_a_long_pause_is_idle_at_once(provider):
    provider.script = lambda call: refusal(429, "Slow down", headers={"Retry-After": "60"})
    _plan, job = start(5)
    wait_until(lambda: "rate limit" in job.summary)
    job.cancel()
    assert job.idle.wait(20)


def test_failing_calls_show_their_cause(provider):
    provider.script = lambda call: refusal(400, "Odd request") if "Story 0" in call.text else hang(call)
    _plan, job = start(2)
    wait_until(lambda: "1 error: The server rejected the request. (HTTP 400: Odd request)" in job.summary)
    job.abandon()


def test_fewer_calls_are_in_flight_when_prompts_are_huge(provider):
    async def script(_call):
        await asyncio.sleep(1)

    provider.script = script
    _plan, job = start([Work("w", "word " * 1_700_000)], 6)
    assert job.wait(60)
    assert (job.errors, provider.most_in_flight) == (0, 4)

import random
import time
from collections import Counter

import pytest
from aiohttp import web

from sanso.base.errors import SansoError
from sanso.llm import retries
from tests.support.calls import start, verdicts
from tests.support.provider import completion, expected_score, refusal

FAULTS = [
    lambda call: refusal(429, "Rate limit reached"),
    lambda call: refusal(500, "Oops"),
    lambda call: call.transport.abort(),
    lambda call: web.Response(text="<html>Bad gateway</html>"),
    lambda call: completion(None),
    lambda call: call.answer(9),
    lambda call: call.answer(1)[:-1],
    lambda call: completion(call.answer(1), "length"),
    lambda call: completion(call.answer(1), "content_filter"),
    lambda call: completion(None, refusal="No."),
]


@pytest.mark.slow
def test_ten_thousand_calls_with_a_tenth_failing_land_in_the_right_places(provider):
    tries, faults = Counter(), Counter()

    def script(call):
        place = (call.text, call.criterion)
        tries[place] += 1
        dice = random.Random(f"{place} {tries[place]}")  # the same faults in any order of arrival
        if dice.random() >= 0.1:
            return call.answer(rationale=f"{call.criterion} of {call.text}")
        fault = dice.choice(FAULTS)
        faults[fault] += 1
        return fault(call)

    provider.script = script
    plan, job = start(1000, 10)
    assert job.wait(600)
    said, texts = plan.verdicts(job.outcomes), {work.key: work.text for work in plan.works}
    assert len({(verdict.work, verdict.criterion) for verdict in said}) == len(said) == 10_000
    assert len(faults) == len(FAULTS) and 950 < faults.total() < 1200
    errors = [verdict for verdict in said if verdict.status == "error"]
    assert len(errors) == job.errors and 250 < job.errors < 400  # three of the faults are final
    assert all(verdict.value is None and verdict.rationale for verdict in errors)
    for verdict in set(said) - set(errors):
        text = texts[verdict.work]
        assert verdict.value == expected_score(text, verdict.criterion)
        assert verdict.rationale == f"{verdict.criterion} of {text}"

    provider.reset()
    assert {verdict.status for verdict in verdicts(1000, 10)} == {"ok"}
    paid_again = sorted((call.text, call.criterion) for call in provider.calls)
    assert paid_again == sorted((texts[verdict.work], verdict.criterion) for verdict in errors)


@pytest.mark.slow
def test_a_hidden_limit_is_found_and_forgotten_once_it_lifts(provider):
    provider.capacity, provider.delay = 16, 0.2
    busy = []
    provider.script = lambda call: busy.append(provider.in_flight)
    assert {verdict.status for verdict in verdicts(32, 10)} == {"ok"}
    assert len(provider.calls) == 320
    assert 0 < provider.refused < 200  # the first burst of 128, and a few probes
    assert max(busy[-100:]) >= 8  # it has not fallen back to one at a time

    provider.capacity = None
    verdicts(132, 10)
    assert provider.most_in_flight > 24


def test_retry_after_is_obeyed(provider):
    times = []

    def script(call):
        times.append(time.monotonic())
        return refusal(429, "Slow down", headers={"Retry-After": "0.5"}) if len(times) == 1 else None

    provider.script = script
    assert verdicts()[0].status == "ok"
    assert times[1] - times[0] >= 0.5


@pytest.mark.parametrize(
    ("status", "message"), [(429, "keeps refusing calls as too many"), (500, "The model's server failed")]
)
def test_a_provider_that_never_answers_stops_the_job(provider, monkeypatch, status, message):
    monkeypatch.setattr(retries, "PATIENCE", 0.5)
    provider.script = lambda call: refusal(status, "No")
    with pytest.raises(SansoError, match=message):
        verdicts(1000, concurrency=8)
    assert len(provider.calls) < 300


def test_two_jobs_that_need_the_same_replies_pay_once(provider):
    provider.delay = 0.2
    jobs = [start(5)[1], start(5)[1]]
    assert all(job.wait(30) and len(job.outcomes) == 5 for job in jobs)
    assert len(provider.calls) == 5

"""Prices, costs and the spending cap."""

import time
from collections import Counter
from types import SimpleNamespace

import pytest

from sanso import api
from sanso.base.errors import SansoError
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.domain.rubric import preset
from sanso.domain.usage import Usage
from sanso.judging.plan import Plan
from sanso.llm import flights, prices
from sanso.llm.batch import Batch
from sanso.llm.budget import Budget, CapReached, spending
from sanso.llm.prices import Price
from sanso.llm.runner import runner
from sanso.store.runs import list_runs
from sanso.workflows.browsing import open_evaluation
from sanso.workflows.models import open_provider
from tests.support.calls import start
from tests.support.provider import completion, hang
from tests.support.works import import_run, make_works

JUDGE = ["--rubric", "support-en", "--model", "openai:/m"]
CENT_A_CALL = Price(0, 500)  # the scripted provider writes 20 tokens, far fewer than Sanso expects


@pytest.fixture
def model(store):
    model = open_provider("openai:/m", store)
    prices.set_price(model, CENT_A_CALL)
    return model


def requests_for(model, works=3):
    """Ten for each work."""
    return Plan(Judge(preset("support-en"), model.model), make_works(works), model.identity).requests


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_cost_counts_cached_and_reasoning_tokens_once(store, cli, provider):
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 500,
        "prompt_tokens_details": {"cached_tokens": 800},
        "completion_tokens_details": {"reasoning_tokens": 400},
    }
    provider.script = lambda call: completion(call.answer()) | {"usage": usage}
    run = import_run("e", 1)
    unpriced = cli("judge", run.id, *JUDGE, "--param", "reasoning_effort=low")
    assert (unpriced.json["cost"], "cost: unknown" in unpriced.error) == (None, True)
    assert {call.body["reasoning_effort"] for call in provider.take()} == {"low"}

    assert cli("price", "openai:/m").json["source"] == "unknown"
    assert cli("price", "openai:/m", "--input", 2, "--output", 10, "--cached", 0.5).json["source"] == "yours"
    done = cli("judge", run.id, *JUDGE, "--param", "reasoning_effort=high")  # another judge, so not cached
    assert done.json["cost"] == pytest.approx(10 * (200 * 2 + 800 * 0.5 + 500 * 10) / 1e6)
    assert "(8,000 cached, 4,000 reasoning) · cost: $0.058" in done.error
    assert cli("judge", run.id, *JUDGE, "--param", "reasoning_effort=high").json["cost"] == 0
    assert cli("price", "openai:/m", "--reset").json["input"] is None


@pytest.mark.parametrize(
    ("model", "identity", "listed"),
    [
        ("openai:/m", ModelIdentity("o4-mini", server="https://api.openai.com/v1"), True),
        ("gateway:/m", ModelIdentity("openai/o4-mini"), True),
        ("openai:/m", ModelIdentity("o4-mini", server="http://localhost:8000/v1"), False),
        ("openai:/m", ModelIdentity("openai/o4-mini", server="http://localhost:8000/v1"), False),
        ("openai:/m", ModelIdentity("o4-mini-tuned", server="https://api.openai.com/v1"), False),
        ("gateway:/m", ModelIdentity("openai/o4-mini, openai/gpt-4o"), False),
    ],
)
def test_a_list_price_is_only_for_that_model_at_its_vendor(model, identity, listed):
    expected = Price(1.1, 4.4, 0.275) if listed else None
    assert prices.price_of(SimpleNamespace(model=model, identity=identity)) == expected


def test_the_estimate_learns_how_much_the_model_writes(model):
    assert Batch(model, requests_for(model)).estimate().cost(None) is None
    assert Batch(model, requests_for(model)).estimate().cost(CENT_A_CALL) == pytest.approx(30 * 0.15)
    runner().submit(model, requests_for(model, 1)).wait()
    assert Batch(model, requests_for(model)).estimate().cost(CENT_A_CALL) == pytest.approx(20 * 0.01)


@pytest.mark.parametrize("written", [20, 3000], ids=["cheaper than expected", "dearer than expected"])
def test_a_capped_job_overspends_by_at_most_one_call(model, store, cli, provider, written):
    usage, each = {"prompt_tokens": 1, "completion_tokens": written}, CENT_A_CALL.of(Usage(0, written))
    provider.script, provider.delay = lambda call: completion(call.answer()) | {"usage": usage}, 0.02
    run, cap = import_run("e", 6), 9.5 * each
    paused = cli("judge", run.id, *JUDGE, "--max-cost", cap, "--concurrency", 8)
    first = len(provider.calls)
    assert (paused.status, provider.in_flight) == (1, 0)
    assert f"Paused at the spending cap, with {prices.dollars(first * each)} spent" in paused.error
    assert cap <= first * each <= cap + each
    assert [other.id for other in list_runs(store, run.experiment_id) if not other.incomplete] == [run.id]

    resumed = cli("judge", run.id, *JUDGE).json
    assert (resumed["cached"], resumed["calls"]) == (first, 60 - first)
    assert Counter(Counter(call.prompt for call in provider.calls).values()) == {1: 60}


def test_a_paused_job_resumes_in_place_and_repeats_no_paid_failure(model, provider):
    provider.script = lambda call: completion("{", "length") if call.criterion == "understanding" else None
    prices.save_cap(0.095)
    budget = Budget(resumable=True)
    with spending(budget):
        job = runner().submit(model, requests_for(model))
    until(lambda: job.paused)
    assert (len(provider.calls), job.done, job.errors) == (10, False, 3)

    # Another job does not wait behind the paused one, and what it pays for is not paid again.
    assert runner().submit(model, dict(list(requests_for(model).items())[-1:])).wait(30)
    prices.save_cap(0.045)
    budget.resume()
    budget.resume()
    until(lambda: job.paused)
    assert job.calls == 15
    prices.save_cap(None)
    budget.resume()
    assert job.wait(30)
    assert (job.stopped, len(job.outcomes)) == (None, 30)
    assert len({call.prompt for call in provider.calls}) == len(provider.calls) == 30


def test_asking_again_counts_against_the_cap(model, provider):
    provider.script = lambda call: "not JSON"
    prices.save_cap(0.015)
    with pytest.raises(CapReached):
        runner().submit(model, requests := requests_for(model)).wait_for(requests)
    assert len(provider.calls) == 2


def test_a_server_that_counts_no_tokens_is_not_free(model, provider):
    provider.script = lambda call: completion(call.answer()) | {"usage": None}
    with spending(budget := Budget(0.4)):
        job = runner().submit(model, requests_for(model))
    assert job.wait(30)
    assert (job.calls, job.cost, budget.summary) == (3, None, "cost: about $0.45")


def test_a_cap_with_no_price_starts_nothing(store, cli, provider):
    run = import_run("e", 1)
    assert cli("cap", 5).json == {"cap": 5}
    assert "price of openai:/m is unknown" in cli("judge", run.id, *JUDGE).error
    assert (provider.calls, len(list_runs(store, run.experiment_id))) == ([], 1)
    assert cli("cap", "--off").json == {"cap": None}
    assert cli("judge", run.id, *JUDGE).status == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["cap", 0], "more than zero"),
        (["cap", "nan"], "more than zero"),
        (["price", "openai:/m", "--input", 1], "Give both"),
        (["price", "openai:/m", "--input", -1, "--output", 1], "zero or more"),
    ],
)
def test_bad_amounts_change_nothing(model, cli, arguments, message):
    assert message in cli(*arguments).error
    assert (prices.saved_cap(), prices.price_of(model)) == (None, CENT_A_CALL)


def test_a_damaged_file_does_not_lift_the_cap(model, home, provider):
    run = import_run("e", 1)
    (home / "prices.json").write_text("{")
    with pytest.raises(SansoError, match="Mend it or delete it"):
        api.judge(run.id, rubric="support-en", model="openai:/m")
    assert provider.calls == []


def test_small_amounts_never_read_as_free():
    shown = [prices.dollars(amount) for amount in (0, 0.000042, 0.05, 0.0999, 1234.5)]
    assert shown == ["$0.00", "$0.000042", "$0.05", "$0.10", "$1,234.50"]


def answering(provider, **usage):
    provider.script = lambda call: completion(call.answer()) | {"usage": usage}


@pytest.mark.parametrize(
    ("usage", "dollars_per_million"),
    [
        ({"total_tokens": 4100, "completion_tokens_details": {"reasoning_tokens": 3000}}, 2000 + 3100 * 8),
        ({"total_tokens": 4100}, 2000 + 3100 * 8),
        ({"completion_tokens_details": {"reasoning_tokens": 3000}}, 2000 + 3100 * 8),
        ({"total_tokens": 1100, "completion_tokens_details": {"reasoning_tokens": 60}}, 2000 + 100 * 8),
        ({"prompt_tokens_details": {"cache_write_tokens": 800}}, 400 + 800 * 2.5 + 100 * 8),
        ({"cache_creation_input_tokens": 800}, 400 + 800 * 2.5 + 100 * 8),
    ],
)
def test_all_that_is_billed_is_counted(model, provider, usage, dollars_per_million):
    prices.set_price(model, Price(2, 8))
    answering(provider, prompt_tokens=1000, completion_tokens=100, **usage)
    _plan, job = start()
    assert job.wait(30)
    assert job.cost == pytest.approx(dollars_per_million / 1e6)


def test_a_response_with_no_reply_is_paid_for(model, provider):
    provider.script = lambda call: completion("") | {"choices": []}
    _plan, job = start()
    assert job.wait(30)
    assert (job.errors, job.calls, job.cost) == (1, 3, pytest.approx(0.03))


def test_a_call_that_timed_out_counts_at_its_estimate(model, provider, monkeypatch):
    monkeypatch.setattr(flights, "ANSWER_SECONDS", 0.2)
    provider.script = hang
    with spending(budget := Budget(0.25)):
        _plan, job = start()
    assert job.wait(30)
    assert (type(job.stopped), job.calls, budget.summary) == (CapReached, 0, "cost: about $0.30")


def test_a_cap_holds_against_long_replies_and_still_lets_calls_go_together(model, provider):
    prices.set_price(model, Price(2, 8))
    answering(provider, prompt_tokens=200, completion_tokens=4000)
    provider.delay = 0.1
    for _again in range(2):
        with spending(Budget(0.5)):
            _plan, job = start(300)
        assert job.wait(30)
        assert len(provider.take()) == 16  # $0.0324 each
    assert provider.most_in_flight > 3


def test_a_generous_cap_holds_nothing_back(model, provider):
    prices.set_price(model, Price(2, 8))
    provider.script = hang
    with spending(Budget(100)):
        _plan, job = start(20)
    until(lambda: provider.in_flight == 20)
    job.abandon()


@pytest.mark.parametrize("saved", ["cap", "price"])
def test_a_cap_or_price_saved_during_a_job_applies_to_it(model, provider, saved):
    provider.delay = 0.05
    prices.save_cap(None if saved == "cap" else 50)
    _plan, job = start(300, concurrency=2)
    until(lambda: job.calls > 2)
    if saved == "cap":
        prices.save_cap(0.02)
    else:
        prices.set_price(model, CENT_A_CALL.times(10_000))
    assert job.wait(30)
    assert isinstance(job.stopped, CapReached)
    assert job.cost == pytest.approx(job.calls * (0.01 if saved == "cap" else 100))


def test_the_command_says_what_it_will_cost_first(model, cli):
    run = import_run("e", 1)
    first = cli("judge", run.id, *JUDGE).error
    assert (
        first.index("openai:/m: 10 calls, about") < first.index("(cost: about $1.50)") < first.index("Works")
    )
    assert "about" not in cli("judge", run.id, *JUDGE).error


def test_a_service_tier_changes_the_price():
    model = SimpleNamespace(model="gateway:/m", identity=ModelIdentity("openai/gpt-5"))
    flex = {"service_tier": "flex"}
    assert prices.price_of(model, flex) == prices.price_of(model).times(0.5)
    prices.set_price(model, Price(1, 8))
    assert prices.price_of(model, flex) == Price(0.5, 4)


def test_a_service_tier_does_not_change_the_judge(store, provider):
    run, more = (api.import_works(make_works(n), experiment="e", name="n") for n in (1, 2))
    first = api.judge(run.id, rubric="support-en", model="openai:/m")
    api.freeze(first.run_id, name="strict")
    provider.take()
    flex = api.judge(more.id, rubric="strict", parameters={"service_tier": "flex"})
    assert (flex.cached, flex.calls) == (10, 10)
    assert {call.body["service_tier"] for call in provider.calls} == {"flex"}
    judges = [open_evaluation(store, done.run_id).judge for done in (first, flex)]
    assert judges[0].is_same_as(judges[1])


def test_saved_concurrency_holds_across_jobs(model, provider):
    prices.save_concurrency(model, 3)
    provider.delay = 0.05
    jobs = [start(make_works(9, salt))[1] for salt in "ab"]
    assert all(job.wait(30) for job in jobs)
    assert provider.most_in_flight <= 3

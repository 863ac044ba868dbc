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
from sanso.llm import prices
from sanso.llm.batch import Batch
from sanso.llm.budget import Budget, CapReached, spending
from sanso.llm.prices import Price
from sanso.llm.runner import runner
from sanso.store.runs import list_runs
from sanso.workflows.models import open_provider
from tests.support.provider import completion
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

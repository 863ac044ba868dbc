"""What a server's responses come to, directly and through MLflow's gateway."""

import time

import pytest
from aiohttp import web

from sanso.base.errors import SansoError
from sanso.llm import flights
from sanso.llm.providers.base import Trouble
from sanso.llm.providers.errors import read_error
from sanso.workflows.models import open_provider
from tests.support.calls import start, verdicts
from tests.support.provider import completion, hang, refusal
from tests.support.servers import free_port

GOOD = '{"score": 4}'
PAGE = "<html><h1>Please sign in</h1></html>"
TOO_LONG = "This work is too long for the model."


@pytest.fixture(params=["direct", "gateway"])
def route(request):
    if request.param == "direct":
        return {}
    return {"model": "gateway:/judge", "store": request.getfixturevalue("server_store")}


@pytest.mark.parametrize(
    "content",
    [
        [{"type": "text", "text": '{"score"'}, {"type": "text", "text": ": 4}"}],
        [{"type": "thinking", "thinking": [{"text": '{"score": 2}'}]}, {"type": "text", "text": GOOD}],
    ],
)
def test_content_may_be_a_list_of_parts(provider, content):
    provider.script = lambda call: completion(content)
    assert verdicts()[0].value == 4


def test_reasoning_beside_the_content_is_not_the_answer(provider, route):
    provider.script = lambda call: completion(GOOD, reasoning_content='{"score": 2}')
    assert verdicts(**route)[0].value == 4


@pytest.mark.parametrize(
    ("response", "message", "raw", "calls"),
    [
        (lambda: completion(None), "The reply is empty.", "", 3),
        (lambda: '{"score": 9}', "The score 9 is not on the scale.", '{"score": 9}', 3),
        (lambda: "I cannot help.", "The reply holds no JSON object with a score.", "I cannot help.", 3),
        (lambda: completion(GOOD, "length"), "The token limit cut the reply short.", GOOD, 1),
        (lambda: completion(None, "length"), "The token limit cut the reply short.", "", 1),
        (lambda: completion(GOOD, "content_filter"), "A content filter blocked this work.", GOOD, 1),
        (lambda: completion("") | {"choices": []}, "The server's response holds no reply.", '"choices"', 3),
        (lambda: refusal(400, "Blocked by our content management policy"), "A content filter", "", 1),
        (lambda: refusal(400, "This model's maximum context length is 8192 tokens"), TOO_LONG, "", 1),
        (lambda: refusal(400, "prompt is too long: 210000 tokens > 200000 maximum"), TOO_LONG, "", 1),
        (lambda: refusal(500, "the request exceeds the available context size"), TOO_LONG, "", 1),
        (lambda: refusal(429, "Request too large for this model on tokens per min"), TOO_LONG, "", 1),
        (lambda: refusal(400, "The thinking budget is odd"), "The server rejected the request.", "", 1),
        (lambda: refusal(503, "Overloaded"), "The model's server failed. (HTTP 503: Overloaded)", "", 5),
    ],
)
def test_a_bad_response_is_an_error_for_its_work_alone(provider, route, response, message, raw, calls):
    provider.script = lambda call: response() if "Story 0" in call.text else GOOD
    bad, good = verdicts(2, **route)
    assert (bad.status, bad.value, good.value) == ("error", None, 4)
    assert message in bad.rationale
    assert raw in bad.note
    assert len(provider.calls) == calls + 1


@pytest.mark.parametrize(
    ("response", "message", "raw"),
    [
        (lambda: web.Response(text=PAGE, content_type="text/html"), "response holds no reply", PAGE),
        (lambda: web.Response(body=b"\xff\xfe\x00"), "response holds no reply", "\ufffd"),
        (lambda: web.json_response([1]), "response holds no reply", "[1]"),
        (lambda: {"error": {"message": "Upstream died"}}, "server failed. (HTTP 502: Upstream died)", ""),
        (lambda: completion(None, refusal="No."), "The model refused to answer.", "No."),
        (lambda: completion(GOOD, "error"), "The model's server failed.", GOOD),
    ],
)
def test_a_failure_with_status_200_is_an_error(provider, response, message, raw):
    provider.script = lambda call: response()
    (verdict,) = verdicts()
    assert (verdict.status, verdict.value) == ("error", None)
    assert message in verdict.rationale
    assert raw in verdict.note


def test_an_html_page_behind_the_gateway_is_an_error(provider, server_store):
    provider.script = lambda call: web.Response(text=PAGE, content_type="text/html")
    (verdict,) = verdicts(model="gateway:/judge", store=server_store)
    assert "The model's server failed. (HTTP 502" in verdict.rationale


@pytest.mark.parametrize(
    ("status", "said", "message"),
    [
        (401, "Incorrect API key provided", "The key is missing, wrong or not allowed"),
        (400, "API key not valid. Please pass a valid API key.", "The key is missing, wrong or not allowed"),
        (403, "No access", "The key is missing, wrong or not allowed"),
        (404, "The model `x` does not exist", "The server does not know this model or address."),
        (400, "Invalid model: x", "The server does not know this model or address."),
        (429, "You exceeded your current quota", "The account's quota is used up."),
        (429, "Budget limit exceeded. Limit: $5", "The account's quota is used up."),
        (400, "You have reached your specified API usage limits.", "The account's quota is used up."),
        (429, "Quota exceeded for metric: requests_per_day. Please retry in 9s", "quota is used up."),
        (429, "Too many tokens per day, please wait before trying again.", "quota is used up."),
        (402, "Pay up", "The account's quota is used up."),
        (400, "Unsupported value: 'temperature' does not support 0", "rejects the parameter temperature."),
        (400, "Unsupported parameter: 'max_tokens'", "rejects the parameter max_tokens."),
        (400, "max_tokens is too large: 99999", "rejects the parameter max_tokens."),
    ],
)
def test_a_cause_that_fails_every_call_stops_the_job_at_once(provider, route, status, said, message):
    provider.script = lambda call: refusal(status, said)
    with pytest.raises(SansoError) as error:
        verdicts(50, parameters={"temperature": 0, "max_tokens": 99999}, concurrency=1, **route)
    assert message in str(error.value)
    assert said in str(error.value)
    assert len(provider.calls) == 1


def test_no_parameter_is_sent_unless_the_user_set_it(provider):
    verdicts()
    assert set(provider.calls[0].body) == {"model", "messages", "response_format"}


@pytest.mark.parametrize(
    "rejection",
    [
        "'response_format' of type 'json_schema' is not supported with this model",
        "'claude-3-haiku-20240307' does not support output format.",
        "output_config.format: Extra inputs are not permitted",
        "JSON mode is not enabled for models/gemma-3-27b-it",
    ],
)
def test_a_model_that_rejects_the_schema_is_asked_without_it(provider, route, rejection):
    provider.script = lambda call: refusal(400, rejection) if "response_format" in call.body else GOOD
    assert [verdict.value for verdict in verdicts(3, concurrency=1, **route)] == [4, 4, 4]
    assert ["response_format" in call.body for call in provider.calls] == [True, False, False, False]


def test_an_error_that_echoes_the_request_does_not_turn_the_schema_off(provider):
    provider.script = lambda call: refusal(422, f"Odd: {list(call.body)}") if "Story 0" in call.text else GOOD
    assert [verdict.status for verdict in verdicts(2, concurrency=1)] == ["error", "ok"]
    assert "response_format" in provider.calls[-1].body


def test_an_answer_filed_as_reasoning_is_found(provider, route):
    provider.script = lambda call: (
        completion(None, reasoning_content=GOOD) if "response_format" in call.body else GOOD
    )
    assert [verdict.value for verdict in verdicts(3, concurrency=1, **route)] == [4, 4, 4]
    # The gateway drops the field, so there it takes a call without the schema.
    assert len(provider.calls) == (5 if route else 3)


def test_a_draft_in_the_reasoning_is_no_answer(provider):
    provider.script = lambda call: completion("", reasoning=f"Perhaps {GOOD}. Let me think.")
    assert verdicts()[0].rationale == "The reply is empty."


@pytest.mark.parametrize(
    ("status", "said", "wait"),
    [
        (429, "You exceeded your current quota. Please retry in 20.5s.", 20.5),
        (429, "You exceeded your current quota: https://ai.google.dev/gemini-api/docs/rate-limits", 0),
        (429, "Rate limit reached on tokens per min (TPM). Please try again in 250ms.", 0.25),
        (429, "Too many tokens, please wait before trying again.", 0),
        (400, "ThrottlingException: Too many tokens", 0),
        (529, "Overloaded", 0),
    ],
)
def test_throttling_is_told_from_a_spent_quota(status, said, wait):
    error = read_error(status, said, "", {})
    assert (error.trouble, error.wait) == (Trouble.BUSY, wait)


def drop(call):
    call.transport.abort()


@pytest.mark.parametrize(
    "fault", [drop, lambda call: refusal(500, "Oops"), lambda call: refusal(429, "Slow")]
)
def test_a_passing_fault_is_tried_again(provider, route, fault):
    # The gateway closes its own connection after a drop, which can use up the next try as well.
    faults = 2 if route and fault is drop else 4
    provider.script = lambda call: fault(call) if len(provider.calls) <= faults else GOOD
    assert verdicts(**route)[0].value == 4


@pytest.mark.parametrize("fault", [drop, hang])
def test_a_call_that_is_never_answered_ends_as_an_error(provider, monkeypatch, fault):
    monkeypatch.setattr(flights, "ANSWER_SECONDS", 0.3 if fault is hang else 60)
    provider.script = fault
    (verdict,) = verdicts()
    assert "gave no reply" in verdict.rationale
    assert 1 < len(provider.calls) <= 5
    while provider.in_flight:
        time.sleep(0.05)


def test_a_server_that_is_down_stops_the_job(monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{free_port()}/v1")
    _plan, job = start(500)
    assert job.wait(30)
    assert "is down or cannot be reached" in str(job.stopped)


@pytest.mark.parametrize(
    ("model", "environment", "message"),
    [
        ("gpt", {}, "gpt is not a model. Write gateway:/ENDPOINT"),
        ("openai:/m", {"OPENAI_BASE_URL": ""}, "Set OPENAI_API_KEY, or OPENAI_BASE_URL"),
        ("openai:/m", {"OPENAI_BASE_URL": "localhost/v1"}, "must begin with http://"),
        ("openai:/m", {"OPENAI_API_KEY": "sk-one\ntwo"}, "The key holds a line break"),
    ],
)
def test_bad_settings_are_named_before_any_call(monkeypatch, model, environment, message):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(SansoError, match=message):
        open_provider(model, None)

import pytest

from sanso.base.errors import SansoError
from sanso.domain.judge import Judge
from sanso.workflows.connection_check import check_connection
from sanso.workflows.models import open_provider
from tests.support.calls import rubric_of
from tests.support.provider import refusal
from tests.support.servers import add_endpoint, free_port


def check(model, store):
    return check_connection(Judge(rubric_of(), model), open_provider(model, store))


def rejects_schema(call):
    return refusal(400, "response_format is not supported") if "response_format" in call.body else None


@pytest.mark.parametrize("model", ["openai:/m", "gateway:/judge"])
@pytest.mark.parametrize(
    ("script", "usable", "message"),
    [
        (lambda call: None, True, "A plain call and a judge call both work."),
        (lambda call: refusal(401, "Bad key"), False, "The plain call failed. The key is missing, wrong"),
        (lambda call: refusal(404, "No"), False, "The server does not know this model or address."),
        (
            lambda call: "Quite good.",
            False,
            "The plain call works, but the model gives no structured output.",
        ),
        (lambda call: f"Sure! {call.answer()}", True, "The model answers, but with no structured output."),
        (rejects_schema, True, "The model answers, but with no structured output."),
        (lambda call: call.criterion and refusal(500, "Oops"), False, "but the judge call failed."),
    ],
)
def test_the_check_names_the_cause(provider, server_store, model, script, usable, message):
    provider.script = script
    result = check(model, server_store)
    assert message in result.message
    assert (result.usable, result.structured) == (usable, "no structured output" not in message)


def test_the_check_never_trusts_the_cache(provider):
    assert check("openai:/m", None).usable
    provider.script = lambda call: refusal(401, "Revoked")
    assert not check("openai:/m", None).usable


def test_a_server_that_is_down_is_named(monkeypatch):
    url = f"http://127.0.0.1:{free_port()}/v1"
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    assert f"The server at {url} is down or cannot be reached" in check("openai:/m", None).message


def test_a_server_that_is_down_behind_the_gateway_is_named(server_store):
    add_endpoint(server_store, "to-nowhere", f"http://127.0.0.1:{free_port()}/v1")
    assert "server behind the gateway is down" in check("gateway:/to-nowhere", server_store).message


def test_an_unknown_endpoint_is_named_with_those_that_exist(server_store):
    with pytest.raises(SansoError, match=r"The gateway has no endpoint named typo\. It has: .*judge"):
        check("gateway:/typo", server_store)


def test_a_gateway_model_needs_a_server(store):
    with pytest.raises(SansoError, match="A gateway model needs an MLflow server"):
        check("gateway:/judge", store)

"""Who answers behind an endpoint of MLflow's gateway."""

import shutil
import ssl
from dataclasses import replace
from types import SimpleNamespace

import pytest
from aiohttp import web
from mlflow.entities import (
    FallbackConfig,
    FallbackStrategy,
    GatewayEndpointModelConfig,
    GatewayModelLinkageType,
    RoutingStrategy,
)

from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.llm import prices
from sanso.llm.batch import Batch
from sanso.llm.budget import Budget, spending
from sanso.llm.providers.gateway import GatewayProvider
from sanso.store import connect, gateway
from sanso.workflows.models import open_provider, provider_for
from tests.support import servers
from tests.support.calls import plan_for, rubric_of, start, verdicts
from tests.support.commands import wait_until
from tests.support.provider import completion, refusal


def as_asked(call):
    return completion(call.answer()) | {"model": f"{call.body['model']}-2024-07-18"}


@pytest.fixture
def route(server_store, provider, experiment):
    """Sets the weights of an endpoint's models, or None for a fallback."""
    backend, provider.script = server_store.tracing.store, as_asked
    ids = [
        servers.add_model(server_store, f"{experiment}-{model}", provider.url, model).model_definition_id
        for model in ("gpt-4o", "gpt-4o-mini")
    ]
    made = []

    def set_weights(*weights):
        configs = [
            GatewayEndpointModelConfig(model, GatewayModelLinkageType.PRIMARY, weight)
            if weight
            else GatewayEndpointModelConfig(model, GatewayModelLinkageType.FALLBACK, fallback_order=0)
            for model, weight in zip(ids, weights, strict=True)
        ]
        routing = {"fallback_config": FallbackConfig(FallbackStrategy.SEQUENTIAL)}
        if all(weights):
            routing = {"routing_strategy": RoutingStrategy.REQUEST_BASED_TRAFFIC_SPLIT}
        if made:
            backend.update_gateway_endpoint(made[0].endpoint_id, model_configs=configs, **routing)
        else:
            made.append(backend.create_gateway_endpoint(experiment, configs, usage_tracking=False, **routing))
        return {"model": f"gateway:/{experiment}", "store": server_store}

    return set_weights


@pytest.mark.parametrize("when", ["paused", "running"])
def test_a_repointed_endpoint_s_verdicts_are_never_kept(server_store, provider, experiment, when):
    definition = servers.add_endpoint(server_store, experiment, provider.url, "old")
    old = open_provider(f"gateway:/{experiment}", server_store)
    prices.set_price(old, prices.Price(0, 500))
    provider.script, provider.delay = lambda call: call.answer(2 if call.body["model"] == "old" else 5), 0.1
    with spending(budget := Budget(0.025 if when == "paused" else 100, resumable=True)):
        plan, job = start(200, model=old.model, store=server_store, concurrency=2)
    wait_until(lambda: job.paused if when == "paused" else job.outcomes)
    server_store.tracing.store.update_gateway_model_definition(
        definition.model_definition_id, model_name="new"
    )
    budget.resume()
    assert job.wait(60) and job.idle.wait(60)
    assert "was openai/old, and is now openai/new" in str(job.stopped)
    assert {verdict.value for verdict in plan.verdicts(Batch(old, plan.requests).known())} == {2}
    assert sum(call.body["model"] == "new" for call in provider.calls) <= (0 if when == "paused" else 2)


def test_a_fallback_s_answer_is_not_the_judge_s(route, provider):
    def script(call):
        if call.body["model"] == "gpt-4o":
            return refusal(400, "No") if "Story 0" in call.text else as_asked(call)
        return as_asked(call)

    options = route(1, None)
    provider.script = script
    bad, good = verdicts(2, **options)
    assert (bad.status, good.status) == ("error", "ok")
    assert "its fallback gpt-4o-mini-2024-07-18 answered" in bad.rationale


def test_a_job_stops_if_only_the_fallback_answers(route, provider):
    options = route(None, 1)
    provider.script = lambda call: refusal(503, "No") if "mini" in call.body["model"] else as_asked(call)
    with pytest.raises(SansoError, match="its fallback gpt-4o-2024-07-18 answered"):
        verdicts(100, concurrency=4, **options)
    assert len(provider.calls) <= 2 * (10 + 3)


@pytest.mark.parametrize(("before", "after"), [((1, None), (None, 1)), ((0.9, 0.1), (0.5, 0.5))])
def test_other_routing_is_another_judge_unless_none_was_recorded(route, provider, before, after):
    options = route(*before)
    verdicts(**options)
    judge = Judge(rubric_of(), options["model"], identity=open_provider(**options).identity)
    route(*after)
    with pytest.raises(SansoError, match="That makes it a different judge"):
        provider_for(judge, options["store"])
    verdicts(**options)
    assert len(provider.calls) == 2
    older = replace(judge, identity=ModelIdentity("openai/gpt-4o, openai/gpt-4o-mini"))
    now = replace(judge, identity=provider_for(older, options["store"]).identity)
    assert (older.is_same_as(now), judge.is_same_as(now)) == (True, False)


@pytest.mark.slow
def test_the_chosen_workspace_s_endpoint_answers(tmp_path, empty_database, provider, monkeypatch):
    from mlflow import MlflowClient

    shutil.copy(empty_database, tmp_path / "mlflow.db")
    server = servers.mlflow_server(tmp_path, "--enable-workspaces")
    try:
        store = connect(server.url)
        servers.add_endpoint(store, "judge", provider.url, "theirs")
        MlflowClient(server.url).create_workspace("team")
        monkeypatch.setenv("MLFLOW_WORKSPACE", "team")
        servers.add_endpoint(store, "judge", provider.url, "ours")
        verdicts(model="gateway:/judge", store=store)
    finally:
        server.stop()
    assert [call.body["model"] for call in provider.calls] == ["ours"]


def behind(provider, model):
    """With the scripted provider in the gateway's place."""
    store = SimpleNamespace(uri=provider.url, address=provider.url)
    endpoint = gateway.Endpoint(store, "judge", ModelIdentity(model), (model,), (), ())
    object.__setattr__(endpoint, "current_identity", lambda: endpoint.identity)
    return GatewayProvider("gateway:/judge", endpoint)


def judged_by(model, works):
    job = Batch(model, plan_for(model, works).requests).start()
    assert job.wait(60)
    return job


def test_a_plugin_signs_each_call_as_it_would_mlflow_s(provider, monkeypatch):
    def sign(request):
        request.headers["X-Signature"] = digest(request.url, len(request.body))
        return request

    monkeypatch.setenv("MLFLOW_TRACKING_AUTH", "signed")
    monkeypatch.setattr("mlflow.tracking.request_auth.registry.fetch_auth", {"signed": sign}.get)
    judged_by(behind(provider, "openai/gpt-5.6"), 1)
    headers = {name.lower(): value for name, value in provider.calls[0].headers.items()}
    # Not the raw route, which would hand the signature on to OpenAI.
    url = f"{provider.url}/gateway/mlflow/v1/chat/completions"
    assert headers["x-signature"] == digest(url, int(headers["content-length"]))


def test_mlflow_s_client_certificate_is_presented(provider, monkeypatch):
    loaded = []
    monkeypatch.setenv("MLFLOW_TRACKING_CLIENT_CERT_PATH", "me.pem")
    monkeypatch.setattr(ssl.SSLContext, "load_cert_chain", lambda _context, path: loaded.append(path))
    behind(provider, "openai/m")
    assert loaded == ["me.pem"]


def bare_500():
    return web.Response(status=500, text="Internal Server Error")


def test_bedrock_s_bare_500_is_throttling_while_other_calls_get_through(provider):
    provider.delay = 0.05
    provider.script = lambda call: bare_500() if provider.in_flight > 4 else None
    job = judged_by(behind(provider, "bedrock/m"), 60)
    assert (job.stopped, job.errors, job.calls) == (None, 0, 60)


def test_bedrock_s_bare_500_stops_the_job_if_none_does(provider):
    provider.script = lambda call: bare_500()
    job = judged_by(behind(provider, "bedrock/m"), 500)
    assert "bedrock may be throttling calls, denying access or down" in str(job.stopped)
    assert len(provider.calls) < 200


def test_bedrock_s_bare_500_for_one_work_is_its_error_alone(provider):
    provider.script = lambda call: bare_500() if "Story 0" in call.text else None
    job = judged_by(behind(provider, "bedrock/m"), 10)
    assert (job.stopped, job.errors) == (None, 1)

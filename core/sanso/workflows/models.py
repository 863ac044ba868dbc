"""From a model's name to something that answers, and what it costs."""

import os

from sanso.base.errors import SansoError, redact
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.llm.providers import open_gateway, open_local, open_remote, weights
from sanso.llm.providers.base import Provider, changed_model
from sanso.store import Store, gateway

__all__ = ["Provider", "endpoints", "open_provider", "provider_for", "weights"]


def endpoints(store: Store) -> dict[str, ModelIdentity]:
    """The gateway's endpoints, and who answers under each."""
    return {name: endpoint.identity for name, endpoint in gateway.endpoints(store).items()}


def provider_for(judge: Judge, store: Store) -> Provider:
    """Refuses if the judge is tied to one model, and another now answers under its name."""
    provider = open_provider(judge.model, store)
    if judge.identity and not judge.identity.matches(provider.identity):
        raise changed_model(judge.model, judge.identity, provider.identity)
    return provider


def open_provider(model: str, store: Store) -> Provider:
    """Looks up who answers under this name right now. It calls no model and downloads nothing."""
    scheme, _separator, name = model.partition(":/")
    if scheme == "gateway" and name:
        return open_gateway(model, gateway.find_endpoint(store, name))
    if scheme == "openai" and name:
        base_url, key = os.getenv("OPENAI_BASE_URL"), os.getenv("OPENAI_API_KEY", "").strip()
        if not (base_url or key):
            raise SansoError(_("Set OPENAI_API_KEY, or OPENAI_BASE_URL for another server, and start again."))
        base_url = (base_url or "https://api.openai.com/v1").rstrip("/")
        if not base_url.lower().startswith(("http://", "https://")):
            raise SansoError(_("OPENAI_BASE_URL must begin with http:// or https://."))
        return open_remote(model, ModelIdentity(name, server=redact(base_url)), base_url, key)
    if scheme == "local" and name:
        folder = weights.weights_folder(name)
        return open_local(model, ModelIdentity(name, revision=weights.revision(folder)), folder)
    raise SansoError(
        _(
            "{model} is not a model. Write gateway:/ENDPOINT, openai:/MODEL or local:/HUGGING_FACE_ID.",
            model=model,
        )
    )

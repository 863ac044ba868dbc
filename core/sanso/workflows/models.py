"""From a model's name to something that answers, and what it costs."""

import os
from pathlib import Path
from typing import NamedTuple

from sanso.base.errors import SansoError, redact
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.llm.providers import open_gateway, open_local, open_remote, weights
from sanso.llm.providers.base import Provider, changed_model
from sanso.llm.providers.weights import OFFERS, Offer, download, memory_free
from sanso.store import Store, gateway

__all__ = [
    "OFFERS",
    "Offer",
    "Provider",
    "download",
    "endpoints",
    "local_model",
    "memory_free",
    "open_provider",
    "provider_for",
]


class LocalModel(NamedTuple):
    folder: Path | None
    """None until it is downloaded."""
    memory: float | None
    """The gigabytes that it needs. Before the download, that is known only for the models on offer."""


def local_model(name: str) -> LocalModel:
    try:
        folder = weights.weights_folder(name)
    except weights.NotDownloaded:
        return LocalModel(None, weights.memory_needed(OFFERS[name].gigabytes) if name in OFFERS else None)
    return LocalModel(folder, weights.memory_needed(weights.gigabytes_of(folder)))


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

"""From a model's name to something that answers."""

import os
from functools import lru_cache

from ...errors import SansoError, redact
from ...i18n import _
from ...store import Store, gateway
from ..model import Judge
from . import local
from .base import Provider, ProviderError, Trouble

__all__ = ["Provider", "ProviderError", "Trouble", "open_provider", "provider_for"]


def provider_for(judge: Judge, store: Store) -> Provider:
    """Refuses if the judge is tied to one model, and another now answers under its name."""
    provider = open_provider(judge.model, store)
    if judge.answerer and provider.answerer != judge.answerer:
        raise SansoError(
            _(
                "{model} was {old}, and is now {new}. That makes it a different judge.",
                model=judge.model,
                old=judge.answerer,
                new=provider.answerer,
            )
        )
    return provider


def open_provider(model: str, store: Store) -> Provider:
    """Looks up who answers under this name right now. It calls no model and downloads nothing."""
    scheme, _separator, name = model.partition(":/")
    if scheme == "gateway" and name:
        answerer = gateway.upstream_of(store, name)
        return _remote(model, answerer, *gateway.access(store))
    if scheme == "openai" and name:
        base_url, key = os.getenv("OPENAI_BASE_URL"), os.getenv("OPENAI_API_KEY", "").strip()
        if not (base_url or key):
            raise SansoError(_("Set OPENAI_API_KEY, or OPENAI_BASE_URL for another server, and start again."))
        base_url = (base_url or "https://api.openai.com/v1").rstrip("/")
        if not base_url.lower().startswith(("http://", "https://")):
            raise SansoError(_("OPENAI_BASE_URL must begin with http:// or https://."))
        return _remote(model, f"{name} at {redact(base_url)}", base_url, f"Bearer {key}" if key else None)
    if scheme == "local" and name:
        folder = local.weights_folder(name)
        return _local(model, f"{name}@{local.revision(folder)}", folder)
    raise SansoError(
        _(
            "{model} is not a model. Write gateway:/ENDPOINT, openai:/MODEL or local:/HUGGING_FACE_ID.",
            model=model,
        )
    )


@lru_cache(maxsize=64)
def _remote(
    model: str, answerer: str, url: str, authorization: str | None, verify: str | bool = True
) -> Provider:
    import ssl

    if authorization and not (authorization.isascii() and authorization.isprintable()):
        # The HTTP library's own error would quote it.
        raise SansoError(_("The key holds a line break or another stray character. Copy it again."))
    from .remote import RemoteProvider  # the SDK takes half a second to import

    trust = ssl.create_default_context(cafile=verify) if isinstance(verify, str) else verify
    return RemoteProvider(model, answerer, url, authorization, trust)


_local = lru_cache(maxsize=1)(local.LocalProvider)  # one set of weights in memory at a time

"""What answers requests: a server, or a model inside this process."""

from functools import lru_cache

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.llm.providers import local
from sanso.llm.providers.base import Endpoint, Provider

__all__ = ["Provider", "open_gateway", "open_local", "open_remote"]


@lru_cache(maxsize=64)
def open_remote(model: str, identity: ModelIdentity, url: str, key: str) -> Provider:
    if not (key.isascii() and key.isprintable()):
        # The HTTP library's own error would quote it.
        raise SansoError(_("The key holds a line break or another stray character. Copy it again."))
    from sanso.llm.providers.remote import RemoteProvider  # the SDK takes half a second to import

    return RemoteProvider(model, identity, url, f"Bearer {key}" if key else None)


@lru_cache(maxsize=64)
def open_gateway(model: str, endpoint: Endpoint) -> Provider:
    from sanso.llm.providers.gateway import GatewayProvider

    return GatewayProvider(model, endpoint)


open_local = lru_cache(maxsize=1)(local.LocalProvider)  # one set of weights in memory at a time

"""What answers requests: a server, or a model inside this process."""

from functools import lru_cache

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.llm.providers import local
from sanso.llm.providers.base import Provider, ProviderError, Trouble

__all__ = ["Provider", "ProviderError", "Trouble", "open_local", "open_remote"]


@lru_cache(maxsize=64)
def open_remote(
    model: str,
    identity: ModelIdentity,
    url: str,
    authorization: str | None,
    verify: str | bool = True,
    *,
    former_names: tuple[str, ...] = (),
) -> Provider:
    import ssl

    if authorization and not (authorization.isascii() and authorization.isprintable()):
        # The HTTP library's own error would quote it.
        raise SansoError(_("The key holds a line break or another stray character. Copy it again."))
    from sanso.llm.providers.remote import RemoteProvider  # the SDK takes half a second to import

    trust = ssl.create_default_context(cafile=verify) if isinstance(verify, str) else verify
    return RemoteProvider(model, identity, url, authorization, trust, former_names)


open_local = lru_cache(maxsize=1)(local.LocalProvider)  # one set of weights in memory at a time

"""What the runner needs from a model, and the ways in which a call fails."""

import ssl
from enum import Enum, auto
from typing import Protocol

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.domain.usage import Usage
from sanso.llm.request import Reply, Request


class Trouble(Enum):
    FATAL = auto()
    """No call will work: a bad key, an unknown model, no quota left."""
    BUSY = auto()
    """Too many calls, at once or in a minute."""
    MAYBE_BUSY = auto()
    """A failure with no cause given, from a provider that says no more when it is throttling."""
    OTHER_MODEL = auto()
    """A fallback answered in the model's place."""
    UNREACHABLE = auto()
    TRANSIENT = auto()
    """A server error, a dropped connection or a hang."""
    UNREADABLE = auto()
    REJECTED = auto()
    """This request will fail again: too long, refused, filtered or cut off."""


class ProviderError(SansoError):
    def __init__(
        self,
        trouble: Trouble,
        message: str,
        raw: str = "",
        usage: Usage | None = None,
        wait: float = 0,
        timed_out: bool = False,
    ) -> None:
        super().__init__(message)
        self.trouble, self.raw, self.wait = trouble, raw, wait
        self.usage = usage
        """Set when the model did answer, so the call was paid for."""
        self.timed_out = timed_out
        """The model was probably at work, and bills the call."""


def changed_model(model: str, old: ModelIdentity, new: ModelIdentity) -> SansoError:
    return SansoError(
        _(
            "{model} was {old}, and is now {new}. That makes it a different judge.",
            model=model,
            old=old,
            new=new,
        )
    )


class Provider(Protocol):
    model: str
    """As the user names it, such as `gateway:/judge`."""
    identity: ModelIdentity
    """Who really answers. It changes when a gateway endpoint is repointed or local weights change."""
    former_names: tuple[str, ...]
    """What stood for it in the keys of replies that an earlier release cached."""
    capacity: int | None
    """How many calls it takes at once, where that is known."""
    patience: float
    """How many times the usual wait a call is given."""
    takes_schema: bool

    @property
    def needs_marks(self) -> bool:
        """Whether it caches a prompt only up to a mark."""

    async def send(self, request: Request) -> Reply: ...

    async def confirm(self) -> None:
        """Raises unless its name still leads to its identity, and so did for the replies so far."""


class Endpoint(Protocol):
    """What calls need to know of an endpoint of MLflow's gateway. Models are `PROVIDER/MODEL`."""

    @property
    def address(self) -> str: ...
    @property
    def identity(self) -> ModelIdentity: ...
    @property
    def primaries(self) -> tuple[str, ...]: ...
    @property
    def fallbacks(self) -> tuple[str, ...]: ...
    @property
    def former_names(self) -> tuple[str, ...]: ...
    def current_identity(self) -> ModelIdentity: ...
    def headers(self, url: str, body: bytes) -> dict[str, str]: ...
    def has_credentials(self) -> bool: ...
    def tls(self) -> ssl.SSLContext | bool: ...
    def __hash__(self) -> int: ...

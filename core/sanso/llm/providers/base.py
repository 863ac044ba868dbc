"""What the runner needs from a model, and the ways in which a call fails."""

from enum import Enum, auto
from typing import Protocol

from sanso.base.errors import SansoError
from sanso.domain.identity import ModelIdentity
from sanso.domain.usage import Usage
from sanso.llm.request import Reply, Request


class Trouble(Enum):
    FATAL = auto()
    """No call will work: a bad key, an unknown model, no quota left."""
    BUSY = auto()
    """Too many calls at once."""
    UNREACHABLE = auto()
    TRANSIENT = auto()
    """A server error, a dropped connection or a hang."""
    UNREADABLE = auto()
    REJECTED = auto()
    """This request will fail again: too long, refused, filtered or cut off."""


class ProviderError(SansoError):
    def __init__(
        self, trouble: Trouble, message: str, raw: str = "", usage: Usage | None = None, wait: float = 0
    ) -> None:
        super().__init__(message)
        self.trouble, self.raw, self.wait = trouble, raw, wait
        self.usage = usage
        """Set when the model did answer, so the call was paid for."""


class Provider(Protocol):
    model: str
    """As the user names it, such as `gateway:/judge`."""
    identity: ModelIdentity
    """Who really answers. It changes when a gateway endpoint is repointed or local weights change."""
    former_names: tuple[str, ...]
    """What stood for it in the keys of replies that an earlier release cached."""
    capacity: int | None
    """How many calls it takes at once, where that is known."""
    takes_schema: bool

    async def send(self, request: Request) -> Reply: ...

"""One request to a model, what can come of it, and the digest that identifies it."""

import hashlib
import json
import string
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sanso.base.digests import digest
from sanso.domain.identity import ModelIdentity
from sanso.domain.parameters import deciding
from sanso.domain.usage import Usage

_SMALL = (string.ascii_lowercase + " ").encode()
_CAPITALS = string.ascii_uppercase.encode()


class Unreadable(ValueError):
    """A reply that does not hold what was asked for. Asking again may help."""


def estimate_tokens(text: str) -> int:
    """Five small letters make about a token. So does one digit, sign or character outside ASCII."""
    ascii_only = text.encode("ascii", "ignore")
    not_small = ascii_only.translate(None, _SMALL)
    signs = len(not_small.translate(None, _CAPITALS))
    small, capitals = len(ascii_only) - len(not_small), len(not_small) - signs
    return round(0.21 * small + 0.6 * capitals) + signs + len(text) - len(ascii_only)


@dataclass(frozen=True)
class Subject:
    """The start of a prompt. Every question about one work shares it, and providers can cache it."""

    system: str
    text: str

    @cached_property
    def digest(self) -> str:
        return digest(self.system, self.text)

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.system + self.text)


@dataclass(frozen=True)
class Question:
    """The end of a prompt and how to answer it. Every work shares it."""

    text: str
    schema: Mapping[str, Any] | None = None
    parameters: Mapping[str, Any] = field(default_factory=dict)
    read: Callable[[str], object] = str
    """Raises `Unreadable` for a reply that should be asked for again, and never cached."""
    group: str = ""
    """Questions of one group begin with the same words."""
    reply_tokens: int = 300
    """What a reply usually takes. A verdict takes this many."""

    @cached_property
    def digest(self) -> str:
        return self._digest_with(deciding(self.parameters))

    @cached_property
    def former_digest(self) -> str:
        """In format 1, even a parameter that changes only the price was part of it."""
        return self._digest_with(dict(self.parameters))

    def _digest_with(self, parameters: dict[str, Any]) -> str:
        # The order of a schema's properties is the order of the reply, so it is not sorted away.
        return digest(self.text, json.dumps(self.schema), parameters)

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


class Request(NamedTuple):
    subject: Subject
    question: Question
    repeat: int = 0
    marked: bool = False
    """Asks the provider to cache its subject. That changes neither the prompt's text nor its key."""

    @property
    def tokens(self) -> int:
        """An estimate."""
        return self.subject.tokens + self.question.tokens

    @property
    def messages(self) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.subject.system}] if self.subject.system else []
        return [*system, {"role": "user", "content": self.subject.text + self.question.text}]

    def key(self, identity: ModelIdentity | str) -> str:
        """Identifies the whole request and who answers it."""
        return self._key(self.question.digest, identity)

    def former_key(self, name: str) -> str:
        """Its key in format 1, where `name` stood for the model."""
        return self._key(self.question.former_digest, name)

    def _key(self, question: str, identity: ModelIdentity | str) -> str:
        parts = f"{self.subject.digest} {question} {self.repeat} {identity}"
        return hashlib.sha256(parts.encode()).hexdigest()


def parameters_of(requests: Iterable[Request]) -> Mapping[str, Any]:
    """A batch's requests all have the same."""
    return next((request.question.parameters for request in requests), {})


def is_bare_json(reply: str) -> bool:
    """Whether the reply is one object and nothing else, as it is when a server enforces the schema."""
    return reply.lstrip().startswith("{") and reply.rstrip().endswith("}")


class Reply(NamedTuple):
    text: str
    usage: Usage = Usage()


class Failure(NamedTuple):
    message: str
    raw: str = ""

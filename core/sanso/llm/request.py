"""One request to a model, what can come of it, and the digest that identifies it."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sanso.base.digests import digest
from sanso.domain.identity import ModelIdentity
from sanso.domain.usage import Usage


class Unreadable(ValueError):
    """A reply that does not hold what was asked for. Asking again may help."""


def estimate_tokens(text: str) -> int:
    """About four ASCII characters to a token, and one token for any other character."""
    ascii_count = len(text.encode("ascii", "ignore"))
    return ascii_count // 4 + len(text) - ascii_count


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

    @cached_property
    def digest(self) -> str:
        # The order of a schema's properties is the order of the reply, so it is not sorted away.
        return digest(self.text, json.dumps(self.schema), dict(self.parameters))

    @cached_property
    def tokens(self) -> int:
        return estimate_tokens(self.text)


class Request(NamedTuple):
    subject: Subject
    question: Question
    repeat: int = 0

    @property
    def messages(self) -> list[dict[str, str]]:
        system = [{"role": "system", "content": self.subject.system}] if self.subject.system else []
        return [*system, {"role": "user", "content": self.subject.text + self.question.text}]

    def key(self, identity: ModelIdentity | str) -> str:
        """Identifies the whole request and who answers it."""
        parts = f"{self.subject.digest} {self.question.digest} {self.repeat} {identity}"
        return hashlib.sha256(parts.encode()).hexdigest()


class Reply(NamedTuple):
    text: str
    usage: Usage = Usage()


class Failure(NamedTuple):
    message: str
    raw: str = ""

"""Versioned text: generation prompts, and whatever else is kept beside them."""

import json
from collections.abc import Mapping
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from sanso.domain.works import as_text

Template: TypeAlias = str | list[dict[str, Any]]
"""A text prompt, or a chat prompt's messages."""


class Version(NamedTuple):
    name: str
    number: int
    text: str
    message: str
    saved: datetime
    tags: Mapping[str, str]
    is_chat: bool = False
    """Then `text` is its messages as JSON."""
    settings: Mapping[str, Any] = {}
    """Its `model_config` and `response_format`, where it has them."""

    def __str__(self) -> str:
        return f"{self.name}@{self.number}"

    @property
    def template(self) -> Template:
        return list(json.loads(self.text)) if self.is_chat else self.text

    @property
    def readable(self) -> str:
        return as_text(self.template)

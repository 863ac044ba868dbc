"""A model behind an endpoint of MLflow's gateway, where another model can take its place at any time."""

import asyncio
import json
import os
import time
from collections.abc import Sequence
from typing import Any

import openai

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.llm.providers.base import Endpoint, ProviderError, Trouble, changed_model
from sanso.llm.providers.remote import RemoteProvider, mark_of
from sanso.llm.request import Reply, Request

_TELL_THEIR_ERRORS = ("openai", "azure", "anthropic", "gemini", "mistral", "ollama")
"""For other vendors, such as Bedrock and all that LiteLLM serves, the gateway says only "500"."""


class GatewayProvider(RemoteProvider):
    def __init__(self, model: str, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        self._vendor = endpoint.primaries[0].partition("/")[0] if endpoint.primaries else ""
        # The usual route drops OpenAI's cache marks. The raw one keeps them, but hands headers on to OpenAI.
        is_raw = (
            self._vendor == "openai"
            and mark_of(endpoint.identity.name) == "prompt_cache_breakpoint"
            and not endpoint.has_credentials()
        )
        url = f"{endpoint.address}/gateway/{'openai' if is_raw else 'mlflow'}/v1"
        super().__init__(model, endpoint.identity, url, None, endpoint.tls(), [self._sign])
        self.former_names = endpoint.former_names
        self._passes_marks = is_raw or self._mark == "cache_control"
        custom = [line.split(":")[0].strip() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines()]
        self._headers |= dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom], openai.Omit())
        self._lock = asyncio.Lock()
        self._looked_at = 0.0
        self._objection: SansoError | None = None

    @property
    def needs_marks(self) -> bool:
        return self._passes_marks and super().needs_marks

    async def confirm(self) -> None:
        """One look-up serves every reply that had arrived when it began."""
        asked_at = time.monotonic()
        async with self._lock:
            if self._looked_at <= asked_at:
                self._looked_at = time.monotonic()
                try:
                    now = await asyncio.to_thread(self._endpoint.current_identity)
                except SansoError as error:
                    self._objection = error
                else:
                    same = now == self.identity
                    self._objection = None if same else changed_model(self.model, self.identity, now)
            if self._objection:
                raise self._objection

    async def _sign(self, request: Any) -> None:
        request.headers.update(self._endpoint.headers(str(request.url), request.content))

    def _read(self, body: str, request: Request) -> Reply:
        reply = super()._read(body, request)
        primaries, fallbacks = self._endpoint.primaries, self._endpoint.fallbacks
        if fallbacks:
            answered = str(json.loads(body, strict=False).get("model"))
            if _likeness(answered, fallbacks) > _likeness(answered, primaries):
                message = _(
                    "{model} failed, and its fallback {other} answered. That is a different judge.",
                    model=self.identity.answering,
                    other=answered,
                )
                raise ProviderError(Trouble.OTHER_MODEL, message, usage=reply.usage)
        return reply

    def _error(self, status: int, body: str, retry_after: str, request: Request) -> ProviderError:
        if (status, body) != (500, "Internal Server Error"):
            return super()._error(status, body, retry_after, request)
        if self._vendor in _TELL_THEIR_ERRORS:
            message = _("The model's server behind the gateway is down or gave no reply (HTTP 500).")
            return ProviderError(Trouble.TRANSIENT, message)
        message = _(
            "The gateway gives no cause (HTTP 500). {vendor} may be throttling calls, denying access or "
            "down: see the MLflow server's log.",
            vendor=self._vendor,
        )
        return ProviderError(Trouble.MAYBE_BUSY, message)


def _likeness(answered: str, models: Sequence[str]) -> int:
    """A reply names its model more fully than an endpoint does, as with a date. The longest match counts."""
    names = (model.rpartition("/")[2].lower().removesuffix("-latest") for model in models)
    return max((len(name) for name in names if name in answered.lower()), default=0)

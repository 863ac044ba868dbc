"""A model behind an OpenAI-compatible address: OpenAI itself, or another server."""

import asyncio
import atexit
import re
import ssl
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

import aiohttp
import openai

from sanso.base.errors import redact
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.llm.providers.base import ProviderError, Trouble
from sanso.llm.providers.completions import EmptyReply, read_completion
from sanso.llm.providers.errors import read_error, rejects_marks, rejects_schema
from sanso.llm.request import Reply, Request

_EXIT_SECONDS = 20.0
_NEVER_CONNECTED = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)
_MARKS = {"cache_control": {"type": "ephemeral"}, "prompt_cache_breakpoint": {"mode": "explicit"}}
_EMPTIES_TO_DOUBT_SCHEMA = 2


def mark_of(model: str) -> str | None:
    """The field that marks the end of what to cache, for a model that caches nothing without one."""
    if "claude" in model.lower():
        return "cache_control"
    version = re.fullmatch(r"(?:\w+/)?gpt-(\d)(?:\.(\d+))?(?:-[\w.-]+)?", model)
    return (
        "prompt_cache_breakpoint" if version and (int(version[1]), int(version[2] or 0)) >= (5, 6) else None
    )


class RemoteProvider:
    capacity: int | None = None
    patience = 1.0
    former_names: tuple[str, ...] = ()

    def __init__(
        self,
        model: str,
        identity: ModelIdentity,
        base_url: str,
        authorization: str | None,
        verify: ssl.SSLContext | bool = True,
        before_sending: Sequence[Callable[[Any], Awaitable[None]]] = (),
    ) -> None:
        self.model, self.identity, self.takes_schema = model, identity, True
        self._mark = mark_of(identity.answering)
        self._empties, self._schema_has_worked = 0, False
        self._address = redact(base_url)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._in_flight, self._closing = 0, False
        atexit.register(self._close)
        # Set on each request, so the SDK never falls back to a key that it finds in the environment.
        self._headers: dict[str, Any] = {"Authorization": authorization or openai.Omit()}
        self._client = openai.AsyncOpenAI(
            api_key="unused",
            base_url=base_url,
            max_retries=0,
            timeout=openai.Timeout(None, connect=10),
            # A redirect would take the works, and any custom headers, to an address that nobody chose.
            http_client=openai.DefaultAioHttpClient(
                verify=verify, follow_redirects=False, event_hooks={"request": list(before_sending)}
            ),
        )

    @property
    def needs_marks(self) -> bool:
        return self._mark is not None

    async def confirm(self) -> None:
        """A server that is called directly has no way to tell."""

    async def send(self, request: Request) -> Reply:
        """It goes without the schema if the server refuses that. The prompt spells out the format too."""
        # Some servers put the answer to a schema in a field that the gateway drops.
        is_doubted = self._empties >= _EMPTIES_TO_DOUBT_SCHEMA and not self._schema_has_worked
        with_schema = bool(request.question.schema) and self.takes_schema and not is_doubted
        mark = self._mark
        while True:
            try:
                text = await self._post(self._body(request, with_schema, mark))
                break
            except openai.APIStatusError as error:
                status, text = error.status_code, redact(error.response.text)
                if with_schema and rejects_schema(status, text):
                    with_schema = False
                elif mark and rejects_marks(status, text):
                    mark = None
                else:
                    retry_after = error.response.headers.get("retry-after", "")
                    raise self._error(status, text, retry_after, request) from None
        # Only now is the cause known: some errors merely echo the request.
        self._mark = self._mark and mark
        try:
            reply = self._read(text, request)
        except EmptyReply:
            self._empties = self._empties + 1 if with_schema else 0
            raise
        self._schema_has_worked |= with_schema
        if request.question.schema and not with_schema:
            self.takes_schema = False
        return reply

    def _body(self, request: Request, with_schema: bool, mark: str | None) -> dict[str, Any]:
        messages: list[dict[str, Any]] = request.messages
        if mark and request.marked:
            subject = {"type": "text", "text": request.subject.text, mark: _MARKS[mark]}
            messages[-1]["content"] = [subject, {"type": "text", "text": request.question.text}]
        body = {**request.question.parameters, "model": self.model.partition(":/")[2], "messages": messages}
        if mark == "prompt_cache_breakpoint":
            # By default the whole prompt is written to the cache, at a surcharge, and never read again.
            body.setdefault("prompt_cache_options", {"mode": "explicit"})
        if with_schema:
            schema = {"name": "reply", "strict": True, "schema": request.question.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        return body

    def _read(self, body: str, request: Request) -> Reply:
        return read_completion(body, request)

    def _error(self, status: int, body: str, retry_after: str, request: Request) -> ProviderError:
        return read_error(status, body, retry_after, request.question.parameters)

    async def _post(self, body: dict[str, Any]) -> str:
        if self._closing:
            raise ProviderError(Trouble.FATAL, _("Sanso is shutting down."))
        self._loop = asyncio.get_running_loop()
        self._in_flight += 1
        try:
            # The raw body: it skips the SDK's costly type conversion, and keeps a malformed reply whole.
            return await self._client.post(
                "/chat/completions", cast_to=str, body=body, options={"headers": self._headers}
            )
        except (openai.APIConnectionError, TimeoutError) as error:
            raise self._connection_error(error) from None
        finally:
            self._in_flight -= 1

    def _close(self) -> None:
        """Calls in flight are paid for, so the process gives them a moment to reach the cache."""
        self._closing = True
        if self._loop and self._loop.is_running():
            with suppress(TimeoutError, KeyboardInterrupt):
                asyncio.run_coroutine_threadsafe(self._drain(), self._loop).result(_EXIT_SECONDS + 1)

    async def _drain(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_EXIT_SECONDS):
                while self._in_flight:
                    await asyncio.sleep(0.05)
        await self._client.close()

    def _connection_error(self, error: BaseException) -> ProviderError:
        # The SDK calls a dropped connection a connect timeout, so aiohttp's own error decides.
        while error.__cause__ and not isinstance(error, aiohttp.ClientError | TimeoutError):
            error = error.__cause__
        values = {"address": self._address, "cause": str(error) or type(error).__name__}
        if isinstance(error, _NEVER_CONNECTED):
            message = _("The server at {address} is down or cannot be reached ({cause}).", **values)
            return ProviderError(Trouble.UNREACHABLE, message)
        return ProviderError(
            Trouble.TRANSIENT, _("The server at {address} gave no reply ({cause}).", **values)
        )

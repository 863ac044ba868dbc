"""A model behind an OpenAI-compatible address: OpenAI itself, another server, or MLflow's gateway."""

import asyncio
import atexit
import os
import ssl
from contextlib import suppress
from typing import Any

import aiohttp
import openai

from sanso.base.errors import redact
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.llm.providers.base import ProviderError, Trouble
from sanso.llm.providers.completions import read_completion, read_error, rejects_schema
from sanso.llm.request import Reply, Request

ANSWER_SECONDS = 300.0  # a reasoning model can think for minutes
_EXIT_SECONDS = 20.0
_NEVER_CONNECTED = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError)


class _SchemaRefused(Exception):
    pass


class RemoteProvider:
    capacity: int | None = None

    def __init__(
        self,
        model: str,
        identity: ModelIdentity,
        base_url: str,
        authorization: str | None,
        verify: ssl.SSLContext | bool = True,
        former_names: tuple[str, ...] = (),
    ) -> None:
        self.former_names = former_names
        self.model, self.identity, self.takes_schema = model, identity, True
        self._address = redact(base_url)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._in_flight, self._closing = 0, False
        atexit.register(self._close)
        # Set on each request, so the SDK never falls back to a key that it finds in the environment.
        self._headers: dict[str, Any] = {"Authorization": authorization or openai.Omit()}
        if model.startswith("gateway:"):
            custom = [
                line.split(":")[0].strip() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").splitlines()
            ]
            withheld = dict.fromkeys(["OpenAI-Organization", "OpenAI-Project", *custom], openai.Omit())
            self._headers = withheld | self._headers
        self._client = openai.AsyncOpenAI(
            api_key="unused",
            base_url=base_url,
            max_retries=0,
            timeout=openai.Timeout(None, connect=10),
            # A redirect would take the works, and any custom headers, to an address that nobody chose.
            http_client=openai.DefaultAioHttpClient(verify=verify, follow_redirects=False),
        )

    async def send(self, request: Request) -> Reply:
        question = request.question
        body = {**question.parameters, "model": self.model.partition(":/")[2], "messages": request.messages}
        if question.schema and self.takes_schema:
            schema = {"name": "reply", "strict": True, "schema": question.schema}
            shaped = body | {"response_format": {"type": "json_schema", "json_schema": schema}}
            with suppress(_SchemaRefused):
                return read_completion(await self._post(shaped, request), request)
        text = await self._post(body, request)  # the prompt spells out the format too
        # Only now is the schema known to be the cause: some errors merely echo the request.
        self.takes_schema = self.takes_schema and not question.schema
        return read_completion(text, request)

    async def _post(self, body: dict[str, Any], request: Request) -> str:
        if self._closing:
            raise ProviderError(Trouble.FATAL, _("Sanso is shutting down."))
        self._loop = asyncio.get_running_loop()
        self._in_flight += 1
        try:
            # For the whole call, since a hung server may still trickle bytes.
            async with asyncio.timeout(ANSWER_SECONDS):
                # The raw body: it skips the SDK's costly type conversion, and keeps a malformed reply whole.
                return await self._client.post(
                    "/chat/completions", cast_to=str, body=body, options={"headers": self._headers}
                )
        except openai.APIStatusError as error:
            status, text = error.status_code, redact(error.response.text)
            if "response_format" in body and rejects_schema(status, text):
                raise _SchemaRefused from None
            if self.model.startswith("gateway:") and (status, text) == (500, "Internal Server Error"):
                # This is all that the gateway says when it cannot connect.
                message = _("The model's server behind the gateway is down or gave no reply (HTTP 500).")
                raise ProviderError(Trouble.TRANSIENT, message) from None
            retry_after = error.response.headers.get("retry-after", "")
            raise read_error(status, text, retry_after, request.question.parameters) from None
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

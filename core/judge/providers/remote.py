"""A model behind an OpenAI-compatible address: OpenAI itself, another server, or MLflow's gateway."""

import os
import re
import ssl
from typing import Any

import openai

from ...errors import redact
from ...i18n import _
from ..request import Reply, Request
from .base import ProviderError, Trouble
from .completions import read_completion, read_error, rejects_schema

TIMEOUT = openai.Timeout(300, connect=10)  # a reasoning model can think for minutes
_NEVER_CONNECTED = re.compile(r"Connect(Error|Timeout)|ClientConnector")


class RemoteProvider:
    capacity: int | None = None

    def __init__(
        self,
        model: str,
        answerer: str,
        base_url: str,
        authorization: str | None,
        verify: ssl.SSLContext | bool = True,
    ) -> None:
        self.model, self.answerer, self.takes_schema = model, answerer, True
        self._address = redact(base_url)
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
            timeout=TIMEOUT,
            http_client=openai.DefaultAioHttpClient(verify=verify),
        )

    async def send(self, request: Request) -> Reply:
        question = request.question
        body = {**question.parameters, "model": self.model.partition(":/")[2], "messages": request.messages}
        if question.schema and self.takes_schema:
            schema = {"name": "reply", "strict": True, "schema": question.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        try:
            # The raw body: it skips the SDK's costly type conversion, and keeps a malformed reply whole.
            text = await self._client.post(
                "/chat/completions", cast_to=str, body=body, options={"headers": self._headers}
            )
        except openai.APIStatusError as error:
            response = error.response
            if "response_format" in body and rejects_schema(error.status_code, response.text):
                self.takes_schema = False  # the prompt spells out the format too
                return await self.send(request)
            retry_after = response.headers.get("retry-after", "")
            raise read_error(
                error.status_code, redact(response.text), retry_after, question.parameters
            ) from None
        except openai.APIConnectionError as error:
            raise self._connection_error(error) from None
        return read_completion(text)

    def _connection_error(self, error: BaseException) -> ProviderError:
        cause = error.__cause__ or error
        values = {"address": self._address, "cause": str(cause) or type(cause).__name__}
        if _NEVER_CONNECTED.search(type(cause).__name__):
            message = _("The server at {address} is down or cannot be reached ({cause}).", **values)
            return ProviderError(Trouble.UNREACHABLE, message)
        return ProviderError(
            Trouble.TRANSIENT, _("The server at {address} gave no reply ({cause}).", **values)
        )

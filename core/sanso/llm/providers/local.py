"""A model that runs inside this process, with mistral.rs."""

import asyncio
import json
import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.identity import ModelIdentity
from sanso.domain.usage import Usage
from sanso.llm.providers import weights
from sanso.llm.providers.base import ProviderError, Trouble
from sanso.llm.providers.completions import finished
from sanso.llm.providers.errors import TOO_LONG
from sanso.llm.request import Question, Reply, Request

_DEFAULTS = {"temperature": 0.3, "max_tokens": 1500}
_WITHOUT_COUNTERPART = ("seed", "verbosity", "service_tier")
_DTYPES = {"bfloat16": "BF16", "float16": "F16", "float32": "F32"}


class LocalProvider:
    capacity: int | None = 1
    patience = math.inf
    takes_schema = True
    needs_marks = False
    former_names: tuple[str, ...] = ()

    def __init__(self, model: str, identity: ModelIdentity, folder: Path) -> None:
        self.model, self.identity, self._folder = model, identity, folder
        self._engine: Any = None

    async def confirm(self) -> None:
        """Weights in memory cannot change."""

    async def send(self, request: Request) -> Reply:
        return await asyncio.to_thread(self._send, request)

    def _send(self, request: Request) -> Reply:
        try:
            self._engine = self._engine or self._load()
            import mistralrs

            options = _options(request.question)
            chat = mistralrs.ChatCompletionRequest(messages=request.messages, model="default", **options)
        except (
            ImportError,
            ValueError,
            OverflowError,
            TypeError,
            LookupError,
            RuntimeError,
            SansoError,
        ) as error:
            message = _("Could not start {model}: {cause}", model=self.model, cause=error)
            raise ProviderError(Trouble.FATAL, message) from None
        try:
            response = self._engine.send_chat_completion_request(chat)
        except (ValueError, RuntimeError) as error:
            too_long = TOO_LONG.search(str(error))
            cause = _("This work is too long for the model.") if too_long else _("The local model failed.")
            raise ProviderError(Trouble.REJECTED, f"{cause} ({error})") from None
        choice, usage = (
            response.choices[0],
            Usage(response.usage.prompt_tokens, response.usage.completion_tokens),
        )
        return finished(choice.message.content or "", choice.finish_reason, usage)

    def _load(self) -> Any:
        weights.require_memory(self.identity.name, weights.gigabytes_of(self._folder))
        config = json.loads((self._folder / "config.json").read_bytes())
        # Left to itself on a CPU, it widens every weight to 32 bits.
        dtype = _DTYPES.get(config.get("dtype") or config.get("torch_dtype"), "Auto")
        # It logs to standard output, which is the command's result. It reads this level once.
        level, os.environ["RUST_LOG"] = os.environ.get("RUST_LOG"), "off"
        try:
            import mistralrs

            which = mistralrs.Which.Plain(str(self._folder), dtype=getattr(mistralrs.ModelDType, dtype))
            return mistralrs.Runner(which)
        finally:
            del os.environ["RUST_LOG"]
            if level is not None:
                os.environ["RUST_LOG"] = level


def _options(question: Question) -> dict[str, Any]:
    """OpenAI's parameters, such as a generation carries over from its run, in mistral.rs's terms."""
    options = {**_DEFAULTS, **question.parameters}
    for name in _WITHOUT_COUNTERPART:
        options.pop(name, None)
    if limit := options.pop("max_completion_tokens", None):
        options["max_tokens"] = limit
    if stop := options.pop("stop", None):
        options["stop_seqs"] = [stop] if isinstance(stop, str) else stop
    if bias := options.pop("logit_bias", None):
        options["logit_bias"] = {int(token): weight for token, weight in dict(bias).items()}
    if options.get("top_k") in (-1, 0):  # how other servers turn it off
        del options["top_k"]
    if options.get("reasoning_effort") == "minimal":
        options["reasoning_effort"] = "low"
    schema = _bounded(question.schema) if question.schema else None
    match options.pop("response_format", None):
        case {"type": "json_schema", "json_schema": {"schema": asked}}:
            schema = asked
        case {"type": "json_object"}:
            schema = {"type": "object"}
    return options | ({"grammar": json.dumps(schema), "grammar_type": "json_schema"} if schema else {})


def _bounded(schema: Mapping[str, Any], longest: int = 600) -> dict[str, Any]:
    """Small models ramble, or pad with whitespace, unless the grammar ends each part for them."""
    match schema.get("type"):
        case "object":
            properties = {name: _bounded(part) for name, part in schema["properties"].items()}
            return {**schema, "properties": properties, "x-guidance": {"whitespace_flexible": False}}
        case "array":
            return {"maxItems": 3, **schema, "items": _bounded(schema["items"], 160)}
        case "string" if "enum" not in schema:
            return {"maxLength": longest, **schema}
    return dict(schema)

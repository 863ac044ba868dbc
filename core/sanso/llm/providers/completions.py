"""What an OpenAI-compatible server's response means."""

import json
from collections.abc import Mapping
from typing import Any

from sanso.base.errors import redact
from sanso.base.i18n import _
from sanso.base.text import storable
from sanso.domain.usage import Usage
from sanso.llm.providers.base import ProviderError, Trouble
from sanso.llm.providers.errors import read_error
from sanso.llm.request import Reply, Request, is_bare_json

_PARTS = ("prompt", "completion", "total")


class EmptyReply(ProviderError):
    def __init__(self, usage: Usage) -> None:
        super().__init__(Trouble.UNREADABLE, _("The reply is empty."), usage=usage)


def read_completion(body: str, request: Request) -> Reply:
    usage = None
    try:
        completion = json.loads(body, strict=False)
        if isinstance(error := completion.get("error"), dict):
            # A router that has already sent status 200 reports its upstream's failure in the body.
            status = error["code"] if error.get("code") in range(400, 600) else 502
            raise read_error(status, redact(body), "", request.question.parameters)
        usage = _usage(completion["usage"]) if completion.get("usage") else None
        if usage and usage.reasoning and not completion["choices"]:  # Gemini spent its limit on thinking
            return finished("", "length", usage)
        choice = completion["choices"][0]
        message = choice.get("message") or {}
        content = message.get("content") or ""
        parts: list[Any] = content if isinstance(content, list) else [content]
        text = storable("".join(map(_text_of, parts)))
        if request.question.schema and not text.strip():
            text = _answer_in_reasoning(message)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        cause = _("The server's response holds no reply.")
        raise ProviderError(Trouble.UNREADABLE, cause, body, usage) from None
    usage = usage or Usage()
    refusal = message.get("refusal") or next((p["refusal"] for p in parts if _is(p, "refusal")), "")
    if refusal:
        raise ProviderError(Trouble.REJECTED, _("The model refused to answer."), str(refusal), usage)
    return finished(text, choice.get("finish_reason"), usage)


def _answer_in_reasoning(message: Mapping[str, Any]) -> str:
    """Under a schema, some servers file the whole answer as reasoning. Real reasoning holds only drafts."""
    reasoning = str(message.get("reasoning_content") or message.get("reasoning") or "").strip()
    return storable(reasoning) if is_bare_json(reasoning) else ""


def finished(text: str, finish_reason: str | None, usage: Usage) -> Reply:
    """The reply, if the model got to the end of it."""
    if finish_reason in ("length", "max_tokens"):
        raise ProviderError(Trouble.REJECTED, _("The token limit cut the reply short."), text, usage)
    if finish_reason in ("content_filter", "refusal", "safety"):
        raise ProviderError(Trouble.REJECTED, _("A content filter blocked this work."), text, usage)
    if finish_reason in ("error", "abort"):
        raise ProviderError(Trouble.TRANSIENT, _("The model's server failed."), text, usage)
    if not text.strip():
        raise EmptyReply(usage)
    return Reply(text, usage)


def _is(part: Any, kind: str) -> bool:
    return isinstance(part, dict) and part.get("type") == kind and kind in part


def _text_of(part: Any) -> str:
    if isinstance(part, str):
        return part
    return str(part["text"]) if part.get("type", "text") in ("text", "output_text") else ""


def _usage(usage: Mapping[str, Any]) -> Usage:
    prompt, completion, total = (int(usage.get(f"{part}_tokens") or 0) for part in _PARTS)
    read, said = usage.get("prompt_tokens_details") or {}, usage.get("completion_tokens_details") or {}
    reasoning = int(said.get("reasoning_tokens") or usage.get("reasoning_tokens") or 0)
    # Some servers leave reasoning out of the completion's tokens, but bill it.
    if prompt and total > prompt + completion:
        apart = total - prompt - completion
    else:
        apart = reasoning if reasoning > completion else 0
    written = read.get("cache_write_tokens") or usage.get("cache_creation_input_tokens")
    cached = read.get("cached_tokens") or usage.get("cache_read_input_tokens")
    return Usage(
        input=prompt,
        output=completion + apart,
        cached=int(cached or 0),
        reasoning=reasoning or apart,
        written=int(written or 0),
    )

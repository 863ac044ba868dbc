"""What an OpenAI-compatible server's response means."""

import json
import re
from collections.abc import Mapping
from typing import Any

from sanso.base.errors import redact
from sanso.base.i18n import _
from sanso.base.text import storable
from sanso.domain.usage import Usage
from sanso.llm.providers.base import ProviderError, Trouble
from sanso.llm.request import Reply, Request

# The gateway drops upstream error codes, so causes are recognised by their wording too.
_NO_QUOTA = re.compile(
    r"insufficient_quota|exceeded your current quota|credit balance|budget (limit|has been) exceeded", re.I
)
_PER_MINUTE = re.compile(r"retry in|try again in|per.?minute", re.I)
TOO_LONG = re.compile(
    r"context.(length|window|size|limit)|too long|too large|too many tokens|maximum.{0,30}(length|tokens)",
    re.I,
)
_ABOUT_CONTEXT = re.compile(r"context.(length|window|size|limit)", re.I)
_FILTERED = re.compile(r"content.?(filter|policy|management)|invalid_prompt|flagged|safety\b|guardrail", re.I)
_BAD_KEY = re.compile(r"api.?key.{0,20}(not valid|invalid)|(invalid|incorrect).{0,3}api.?key", re.I)
_NO_MODEL = re.compile(r"model.{0,80}(not.found|does not exist)|(invalid|unknown) model", re.I)
_NO_SCHEMA = re.compile(r"response_format|json.?schema|structured output", re.I)
_LONGEST_WAIT = 60.0


def rejects_schema(status: int, body: str) -> bool:
    return status in (400, 422, 501) and _NO_SCHEMA.search(body) is not None


def read_error(status: int, body: str, retry_after: str, parameters: Mapping[str, Any]) -> ProviderError:
    detail = f"HTTP {status}: {_message_in(body)}"

    def error(trouble: Trouble, cause: str) -> ProviderError:
        wait = float(retry_after) if retry_after.replace(".", "", 1).isdecimal() else 0
        return ProviderError(trouble, f"{cause} ({detail})", wait=min(wait, _LONGEST_WAIT))

    if status == 402 or (status in (400, 429) and _NO_QUOTA.search(body) and not _PER_MINUTE.search(body)):
        return error(Trouble.FATAL, _("The account's quota is used up."))
    if status == 429 and "request too large" not in body.lower():
        return error(Trouble.BUSY, _("The provider keeps refusing calls as too many."))
    if 300 <= status < 400:
        return error(Trouble.FATAL, _("The server redirects to another address. Set that address instead."))
    if status not in (401, 403) and _ABOUT_CONTEXT.search(body):
        return error(Trouble.REJECTED, _("This work is too long for the model."))
    if status >= 500 or status in (408, 409):
        return error(Trouble.TRANSIENT, _("The model's server failed."))
    if status != 401 and _FILTERED.search(body):
        return error(Trouble.REJECTED, _("A content filter blocked this work."))
    if status in (401, 403) or _BAD_KEY.search(body):
        return error(Trouble.FATAL, _("The key is missing, wrong or not allowed to use this model."))
    if status in (404, 405) or _NO_MODEL.search(body):
        return error(Trouble.FATAL, _("The server does not know this model or address."))
    refused = [name for name in parameters if re.search(rf"\b{re.escape(name)}\b", body)]
    if refused and status in (400, 422):
        return error(Trouble.FATAL, _("The model rejects the parameter {name}. Remove it.", name=refused[0]))
    if status == 413 or TOO_LONG.search(body):
        return error(Trouble.REJECTED, _("This work is too long for the model."))
    return error(Trouble.REJECTED, _("The server rejected the request."))


def read_completion(body: str, request: Request) -> Reply:
    try:
        completion = json.loads(body, strict=False)
        if isinstance(error := completion.get("error"), dict):
            # A router that has already sent status 200 reports its upstream's failure in the body.
            status = error["code"] if error.get("code") in range(400, 600) else 502
            raise read_error(status, redact(body), "", request.question.parameters)
        usage = _usage(completion.get("usage") or {})
        choice = completion["choices"][0]
        message = choice.get("message") or {}
        content = message.get("content") or ""
        parts: list[Any] = content if isinstance(content, list) else [content]
        text = storable("".join(map(_text_of, parts)))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, OverflowError):
        raise ProviderError(Trouble.UNREADABLE, _("The server's response holds no reply."), body) from None
    refusal = message.get("refusal") or next((p["refusal"] for p in parts if _is(p, "refusal")), "")
    if refusal:
        raise ProviderError(Trouble.REJECTED, _("The model refused to answer."), str(refusal), usage)
    if _prompt_was_cut(request, usage):
        cause = _("This work is too long for the model: the server read only {n:,} tokens.", n=usage.input)
        raise ProviderError(Trouble.REJECTED, cause, text, usage)
    return finished(text, choice.get("finish_reason"), usage)


def _prompt_was_cut(request: Request, usage: Usage) -> bool:
    """Ollama cuts a long prompt to its window, or half of it, and only the token count shows that."""
    fills_a_window = any(-1 <= usage.input - 2**power <= 4 for power in range(11, 21))
    return fills_a_window and request.subject.tokens + request.question.tokens > 1.1 * usage.input


def finished(text: str, finish_reason: str | None, usage: Usage) -> Reply:
    """The reply, if the model got to the end of it."""
    if finish_reason in ("length", "max_tokens"):
        raise ProviderError(Trouble.REJECTED, _("The token limit cut the reply short."), text, usage)
    if finish_reason in ("content_filter", "refusal", "safety"):
        raise ProviderError(Trouble.REJECTED, _("A content filter blocked this work."), text, usage)
    if finish_reason in ("error", "abort"):
        raise ProviderError(Trouble.TRANSIENT, _("The model's server failed."), text, usage)
    if not text.strip():
        raise ProviderError(Trouble.UNREADABLE, _("The reply is empty."), text, usage)
    return Reply(text, usage)


def _is(part: Any, kind: str) -> bool:
    return isinstance(part, dict) and part.get("type") == kind and kind in part


def _text_of(part: Any) -> str:
    if isinstance(part, str):
        return part
    return str(part["text"]) if part.get("type", "text") in ("text", "output_text") else ""


def _usage(usage: Mapping[str, Any]) -> Usage:
    return Usage(
        int(usage.get("prompt_tokens") or 0),
        int(usage.get("completion_tokens") or 0),
        int((usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0),
        int((usage.get("completion_tokens_details") or {}).get("reasoning_tokens") or 0),
    )


def _message_in(body: str) -> str:
    message: Any = body
    try:
        message = json.loads(body)
        while isinstance(message, dict):
            message = message.get("error") or message.get("detail") or message.get("message") or body
    except (ValueError, RecursionError):
        pass
    return storable(" ".join(str(message).split()))[:400]

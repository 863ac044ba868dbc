"""Finding the reply in what a span gave back, whichever library recorded it."""

import re
from typing import Any

from sanso.base.thinking import THINKING_MARKER
from sanso.store.messages import (
    are_messages,
    content_of,
    decoded,
    is_message,
    is_reply,
    steps_and_reply,
    without_media,
)
from sanso.store.streams import joined

_REPR = re.compile(
    r"<[\w.<> ]+ (?:at 0x[0-9a-fA-F]+|(?:\d+ bytes |streamed )?\[\d{3}[\w ]*\])>"  # objects, HTTP responses
    r"|NOT_GIVEN|\{'_\w+': .*\}|RunResult(?:Streaming)?:\n.*"
    r"|[A-Z]\w*(?:Response|Result|Stream|Completion|Message|Output)\(\w+=.*\)|\w+\(.* at 0x[0-9a-fA-F]+>.*\)",
    re.DOTALL,
)
_ANSWER_KEYS = ("answer", "response", "reply", "final_answer", "final_output", "output_text", "generation")
# What a chain gives back beside its reply.
_BESIDE = {
    "reasoning", "rationale", "thought", "thinking", "trajectory", "intermediate_steps", "context",
    "documents", "sources", "source_documents", "source_nodes", "metadata", "usage",
}  # fmt: skip


def text_of(response: Any, request: Any = None, streamed: bool = False) -> str | None:
    """The reply without the model's reasoning, or None if there is none that can be told."""
    text = _text(decoded(response), request, streamed)
    return None if text is None or is_repr(text) else without_thinking(without_media(text))


def is_repr(value: Any) -> bool:
    """True for what MLflow records of an object that it cannot serialise."""
    return isinstance(value, str) and _REPR.fullmatch(value) is not None


def without_thinking(text: str) -> str:
    """Without a leading block of reasoning. A reply that only mentions such a marker is left whole."""
    start = text.lstrip()
    first = THINKING_MARKER.search(start)
    if first is None:
        return text
    if not first["opening"]:  # the chat template held the opening marker
        alone = start[: first.start()][-1:] in ("", "\n") and start[first.end() :][:1] in ("", "\n")
        return start[first.end() :].lstrip() if alone else text
    if first.start():
        return text
    end = next((marker for marker in THINKING_MARKER.finditer(start) if not marker["opening"]), None)
    return without_thinking(start[end.end() :].removeprefix("<|message|>").lstrip()) if end else ""


def _text(response: Any, request: Any = None, streamed: bool = False) -> str | None:
    match response:
        case str():
            return response
        case list():
            return _of_list(response, streamed)
        case {"choices": [{"message": dict(message)}, *_]}:
            return content_of({"role": "assistant", "content": None} | message)
        case {"generations": [[{"message": message}, *_], *_]} if is_message(message):
            return content_of(message)
        case {"choices": [{"text": str(text)}, *_]} | {"generations": [[{"text": str(text)}, *_], *_]}:
            return text
        case {"candidates": [{"content": {"parts": list(parts)}}, *_]}:
            return content_of({"role": "model", "parts": parts})
        case {"output": items} if are_messages(items):
            return "\n\n".join(turn["content"] for turn in steps_and_reply(items)[1])
        case {"object": "response", "output": list()}:  # it only reasoned
            return ""
        case {"messages": [*_, last]} if is_reply(last):
            return content_of(last)
        case dict() if is_message(response):
            return content_of(response) if is_reply(response) else None
        case {"message": message} | {"output": {"message": message}} if is_reply(message):
            return content_of(message)
        case {"result": {"response": message}} if is_reply(message):  # a LlamaIndex agent
            return content_of(message)
        case {"output": inner, "_state": _} | {"body": dict(inner), "contentType": _}:  # pydantic-ai, Bedrock
            return _text(inner)
        case {"text": str(text), "additional_kwargs": _}:  # a LlamaIndex completion
            return text
        case dict():
            return _of_fields(response, request)
    return None


def _of_fields(response: dict[str, Any], request: Any) -> str | None:
    """A graph's state or a prediction also holds the request, documents and reasoning."""
    if len(response) > 1:
        given = request if isinstance(request, dict) else {"input": request}
        response = {name: value for name, value in response.items() if given.get(name, ...) != value}
    texts = [value for name, value in response.items() if name in _ANSWER_KEYS and isinstance(value, str)]
    texts = texts or [value for name, value in response.items() if name not in _BESIDE]
    return texts[0] if len(texts) == 1 and isinstance(texts[0], str) else None


def _of_list(items: list[Any], streamed: bool) -> str | None:
    """Of a stream, a graph's updates, a conversation or candidates."""
    finished = [item["item"] for item in items if _has_type(item, "response.output_item.done")]
    if are_messages(finished):
        return _text({"output": finished})
    match items:
        case [{"parts": _, "finish_reason": _} as first, *_] if is_reply(first):
            return content_of(first)
        case [*_, {"messages": list()} as state]:
            return _text(state)
        case [*_, dict(update)] if len(update) == 1 and _is_update(state := next(iter(update.values()))):
            return _text(state)
    if (text := joined(items, streamed)) is not None:
        return text
    return content_of(items[-1]) or None if items and is_reply(items[-1]) else None


def _is_update(state: Any) -> bool:
    return isinstance(state, dict) and ("messages" in state or any(key in state for key in _ANSWER_KEYS))


def _has_type(item: Any, kind: str) -> bool:
    return isinstance(item, dict) and item.get("type") == kind

"""Finding the inputs and the text in what a trace recorded, whichever library recorded it."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from ..works import as_text

Path = Sequence[Any]
"""The keys that lead to a value in `{"inputs": …, "outputs": …}`."""

_ROLES = {"human": "user", "ai": "assistant", "AIMessageChunk": "assistant", "developer": "system"}
_MESSAGE_TYPES = {"human", "ai", "AIMessageChunk", "system", "tool"}
_RESPONSES_ITEMS = {"function_call", "function_call_output", "reasoning"}
_MEDIA = {"image": "image", "audio": "audio", "file": "file", "video": "video", "document": "file"}


def text_of(response: Any) -> str | None:
    """The text of a response, or None if its shape is not known."""
    match response:
        case str():
            return response
        case {"choices": [{"message": dict(message)}, *_]}:
            return _content(message)
        case {"choices": [{"text": str(text)}, *_]} | {"generations": [[{"text": str(text)}, *_], *_]}:
            return text
        case {"output": list(items)} if items and all(isinstance(i, dict) and "type" in i for i in items):
            said = [item for item in items if item["type"] == "message"] or items
            return "\n\n".join(filter(None, map(_content, said)))
        case {"messages": [*_, last]} if _is_message(last):
            return _content(last)
        case dict() if _is_message(response):
            return _content(response)
        case dict() if len(response) == 1 and isinstance(text := next(iter(response.values())), str):
            return text
    return None


def inputs_of(request: Any) -> dict[str, Any]:
    """A request's fields. A chat's system prompt and its settings become fields of their own."""
    match request:
        case None:
            return {}
        case [list(messages)] | list(messages) if _are_messages(messages):
            return _conversation(messages)
        case {"model": model, "messages": list(messages), **rest} if _are_messages(messages):
            return _conversation(messages) | _settings(model, rest)
        case {"model": model, "input": str() | list() as given, **rest} if _is_responses_call(given, rest):
            system = [{"role": "system", "content": rest.pop("instructions", None)}]
            turns = [{"role": "user", "content": given}] if isinstance(given, str) else given
            return _conversation(system + turns) | _settings(model, rest)
        case {"messages": list(messages), **rest} if _are_messages(messages):
            return {str(name): value for name, value in rest.items()} | _conversation(messages)
        case dict():
            return dict(request)
    return {"input": request}


def value_at(recorded: Any, path: Path) -> Any:
    for step in path:
        try:
            recorded = recorded[step] if isinstance(recorded, dict | list) else None
        except (LookupError, TypeError):
            return None
    return recorded


def leaves(recorded: Any, path: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Each value that a user could pick as a field, with its path."""
    if isinstance(recorded, dict) and len(path) < 8:
        for key, value in recorded.items():
            yield from leaves(value, (*path, key))
    elif isinstance(recorded, list) and len(path) < 8 and not _are_messages(recorded):
        for index, value in enumerate(recorded[:3]):
            yield from leaves(value, (*path, index))
    elif recorded is not None:
        yield path, as_text(recorded)


def _is_responses_call(given: Any, rest: dict[Any, Any]) -> bool:
    from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

    # A traced function can have `model` and `input` arguments too, beside others that are real inputs.
    known = ResponseCreateParamsStreaming.__annotations__
    extra = {
        name for name in rest if name not in known and not name.startswith(("extra_", "timeout", "text_"))
    }
    return not extra and (isinstance(given, str) or _are_messages(given))


def _settings(model: Any, rest: dict[Any, Any]) -> dict[str, Any]:
    system = {"system_prompt": _parts(rest.pop("system"))} if "system" in rest else {}
    return system | {"model": model} | ({"parameters": rest} if rest else {})


def _is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    kind = str(value.get("type"))
    speaks = ("role" in value or kind in _MESSAGE_TYPES) and ("content" in value or "tool_calls" in value)
    return speaks or kind in _RESPONSES_ITEMS


def _are_messages(values: list[Any]) -> bool:
    return bool(values) and all(map(_is_message, values))


def _conversation(messages: list[dict[str, Any]]) -> dict[str, Any]:
    turns = [{"role": _role(message), "content": text} for message in messages if (text := _content(message))]
    system = "\n\n".join(turn["content"] for turn in turns if turn["role"] == "system")
    spoken = [turn for turn in turns if turn["role"] != "system"]
    return ({"messages": spoken} if spoken else {}) | ({"system_prompt": system} if system else {})


def _role(message: dict[str, Any]) -> str:
    role = str(message.get("role") or message["type"])
    return {"function_call": "assistant", "function_call_output": "tool", **_ROLES}.get(role, role)


def _content(message: dict[str, Any]) -> str:
    match message.get("type"):
        case "reasoning":
            return ""
        case "function_call":
            return _tool_call(message)
        case "function_call_output":
            return _parts(message.get("output"))
    calls = [_tool_call(call.get("function", call)) for call in message.get("tool_calls") or []]
    audio = _parts([{"type": "audio"}]) if message.get("audio") else ""
    return "\n".join(filter(None, [_parts(message.get("content") or message.get("refusal")), audio, *calls]))


def _tool_call(call: dict[str, Any]) -> str:
    arguments = call.get("arguments", call.get("args", call.get("input", "")))
    shown = arguments if isinstance(arguments, str) else json.dumps(arguments, ensure_ascii=False)
    return f"(calls the tool {call.get('name')} with {shown})"


def _parts(content: Any) -> str:
    if not isinstance(content, list):
        return as_text(content)
    return "\n".join(filter(None, map(_part, content)))


def _part(part: Any) -> str:
    if not isinstance(part, dict):
        return as_text(part)
    kind = str(part.get("type"))
    if medium := next((name for word, name in _MEDIA.items() if word in kind), None):
        return f"({medium} left out)"
    if kind in ("thinking", "reasoning", "redacted_thinking"):
        return ""
    if kind == "tool_use":
        return _tool_call(part)
    return _parts(part.get("text") or part.get("refusal") or part.get("content") or "")

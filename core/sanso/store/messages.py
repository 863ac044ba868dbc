"""Chat messages in any library's form, as turns that a person can read."""

import json
import re
from contextlib import suppress
from typing import Any

from sanso.domain.works import as_text
from sanso.store.dialects import translated

Turn = dict[str, str]

_ROLES = {
    "system": "system", "developer": "system", "user": "user", "human": "user",
    "assistant": "assistant", "ai": "assistant", "AIMessageChunk": "assistant", "tool": "tool",
}  # fmt: skip
_MEDIA = {"image": "image", "audio": "audio", "video": "video", "file": "file", "document": "file"}
_EMBEDDED = re.compile(r"data:(\w+)/[\w.+;=-]+;base64,[\w+/=%-]+|mlflow-attachment://[^\s\"')]+")


def decoded(value: Any) -> Any:
    """OpenTelemetry records messages as JSON in a string."""
    if isinstance(value, str) and value.startswith("[") and '"parts"' in value:
        with suppress(ValueError):
            return messages if are_messages(messages := json.loads(value)) else value
    return value


def usual_form(message: dict[str, Any]) -> dict[str, Any]:
    forms = translated(message)
    return dict(forms[-1]) if forms else message


def is_reply(value: Any) -> bool:
    return is_message(value) and _role(usual_form(value)) not in ("user", "system", "tool", "function")


def is_message(value: Any) -> bool:
    if not isinstance(value, dict):
        return False
    value = usual_form(value)
    speaker = "role" in value or str(value.get("type")) in _ROLES
    return speaker and any(key in value for key in ("content", "tool_calls", "function_call", "audio"))


def are_messages(values: Any) -> bool:
    """Responses API items of kinds that are not known here may stand among them."""
    if not isinstance(values, list):
        return False
    items = _expanded(values)
    typed = all(is_message(item) or (isinstance(item, dict) and "type" in item) for item in items)
    return typed and any(is_message(item) or _is_tool_item(item) for item in items)


def turns_of(messages: list[Any]) -> list[Turn]:
    items = _expanded(messages)
    return [{"role": _role(item), "content": text} for item in items if (text := content_of(item))]


def steps_and_reply(messages: list[Any]) -> tuple[list[Turn], list[Turn]]:
    """The turns since the user last spoke, split after the last tool result."""
    turns = turns_of(messages)

    def after_last(*roles: str) -> int:
        return max((index + 1 for index, turn in enumerate(turns) if turn["role"] in roles), default=0)

    asked, answered = after_last("user", "system"), after_last("user", "system", "tool")
    return turns[asked:answered], turns[answered:]


def content_of(message: dict[str, Any]) -> str:
    """What a message says or does. A model's private reasoning is not part of that."""
    if _is_tool_item(message):
        return parts_of(message.get("output")) if _role(message) == "tool" else tool_call(message)
    if not is_message(message):
        return ""
    message = usual_form(message)
    calls = [call for call in message.get("tool_calls") or [message.get("function_call")] if call]
    lines = [
        parts_of(message.get("content") or message.get("refusal")),
        _left_out("audio") if message.get("audio") else "",
        *map(tool_call, calls),
    ]
    # LangChain records some providers' calls twice: among the content, and beside it.
    return "\n".join(line for index, line in enumerate(lines) if line and not (index and line in lines[0]))


def parts_of(content: Any) -> str:
    return "\n".join(filter(None, map(_part, content if isinstance(content, list) else [content])))


def without_media(text: str) -> str:
    """With each embedded file named, and not spelled out."""

    def name(match: re.Match[str]) -> str:
        return _left_out(_medium(match[1] or match[0]) or "file")

    return _EMBEDDED.sub(name, text)


def _expanded(items: list[Any]) -> list[Any]:
    expanded: list[Any] = []
    for item in items:
        match item:
            case [str(role), content] if role in _ROLES:  # as LangChain takes them
                expanded.append({"role": role, "content": content})
            case _:
                expanded += translated(item)
    return expanded


def _is_tool_item(item: Any) -> bool:
    if not (isinstance(item, dict) and str(item.get("type")).endswith(("_call", "_call_output"))):
        return False
    return any(key in item for key in ("call_id", "arguments", "action", "output", "queries"))


def _role(message: dict[str, Any]) -> str:
    if _is_tool_item(message):
        return "tool" if message["type"].endswith("_output") else "assistant"
    role = str(message.get("role") or message["type"])
    return _ROLES.get(role, role)


def tool_call(call: Any) -> str:
    if not isinstance(call, dict):
        return as_text(call)
    call = call.get("function") or call.get("custom") or call
    name = call.get("name") or str(call.get("type")).removesuffix("_call")
    given: Any = next((call[key] for key in ("arguments", "args", "input", "action") if call.get(key)), {})
    shown = given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)
    return without_media(f"(calls the tool {name} with {shown})")


def _part(part: Any) -> str:
    if not isinstance(part, dict) or "type" not in part:
        return without_media(as_text(part))
    kind = str(part["type"])
    if kind in ("thinking", "reasoning", "redacted_thinking"):
        return ""
    if kind == "tool_use" or kind.endswith("_call"):
        return tool_call(part)
    if medium := _medium(kind):
        return _left_out(medium)
    for key in ("text", "refusal", "content"):
        if key in part:
            return parts_of(part[key])
    return without_media(as_text(part))  # a tool's own record that happens to have a type


def _medium(kind: str) -> str | None:
    words = re.split(r"[\W_]", kind)
    return next((name for word, name in _MEDIA.items() if word in words), None)


def _left_out(medium: str) -> str:
    return f"({medium} left out)"

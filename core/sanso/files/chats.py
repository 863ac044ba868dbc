"""A table's cell that holds a whole chat, as OpenAI's `messages` or in ShareGPT's form."""

import json
from contextlib import suppress
from typing import Any

from sanso.store import shapes
from sanso.store.replies import text_of

_ROLES = {
    "human": "user",
    "gpt": "assistant",
    "chatgpt": "assistant",
    "bard": "assistant",
    "bing": "assistant",
    "model": "assistant",
    "observation": "tool",
    "function_call": "assistant",
}


def is_chat(cell: Any) -> bool:
    return bool(_messages(cell))


def ends_in_a_reply(cell: Any) -> bool:
    return any(message["role"] == "assistant" for message in _messages(cell)[-1:])


def read_chat(cell: Any) -> tuple[str, dict[str, Any]] | None:
    """The last reply, and what came before it as inputs. None if the assistant never speaks."""
    messages = _messages(cell)
    replies = [index for index, message in enumerate(messages) if message["role"] == "assistant"]
    if not replies:
        return None
    earlier = messages[: replies[-1]]
    return text_of(messages[replies[-1]]) or "", shapes.inputs_of(earlier) if earlier else {}


def _messages(cell: Any) -> list[dict[str, Any]]:
    """Empty for anything but a chat. CSV and Excel hold one as JSON."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    messages = []
    for turn in cell if isinstance(cell, list) else ():
        match turn:
            case {"from": str(role), "value": content}:
                messages.append({"role": _ROLES.get(role.lower(), role.lower()), "content": content})
            case {"role": str(role)} if turn.keys() & {"content", "tool_calls"}:
                messages.append(turn | {"role": _ROLES.get(role.lower(), role.lower())})
            case _:
                return []
    return messages

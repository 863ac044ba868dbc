"""Joining the chunks of a streamed reply."""

import json
from itertools import pairwise
from typing import Any

from sanso.store.messages import is_message, is_reply, parts_of, usual_form

_PIECE_KEYS = ("answer", "delta", "content", "token", "text", "chunk", "response")
_TEXT_EVENTS = ("text", "token", "delta", "content", "chunk", "answer", "message", "text_delta", "text-delta")
_INTERRUPTION = object()
"""A tool's or the user's turn. Only what follows the last one is the reply."""


def joined(chunks: list[Any], streamed: bool) -> str | None:
    """None unless these are pieces of one text. `streamed` says that a generator made them."""
    pieces: list[str] = []
    for chunk in (each for given in chunks for each in _unwrapped(given)):
        streamed = streamed or _is_marked(chunk)
        piece = _piece(chunk)
        if piece is _INTERRUPTION:
            pieces = []
        elif piece and isinstance(piece, str):
            pieces.append(piece)
    # Whole values, such as titles or candidates, do not meet at a space.
    cut = any(left[-1].isspace() or right[0].isspace() for left, right in pairwise(pieces))
    if not pieces or not (streamed or cut):
        return None
    # Some streams repeat all that came before.
    if pieces[0] != pieces[-1] and all(right.startswith(left) for left, right in pairwise(pieces)):
        return pieces[-1]
    return "".join(pieces)


def _unwrapped(chunk: Any) -> list[Any]:
    match chunk:
        case str() if chunk.startswith(("data:", "event:")) and chunk.endswith("\n"):  # server-sent events
            lines = (line.removeprefix("data:") for line in chunk.split("\n") if line.startswith("data:"))
            return [_event(line.removeprefix(" ")) for line in lines if line.strip() != "[DONE]"]
        case ["messages", [message, dict()]] | [dict(message), {"langgraph_node": _}]:
            return [message]
    return [chunk]


def _event(data: str) -> Any:
    try:
        event = json.loads(data)
    except ValueError:
        return data
    return event if isinstance(event, dict | str) else data


def _is_marked(chunk: Any) -> bool:
    """As a chunk, by the SDK that made it."""
    match chunk:
        case {"delta": _} | {"choices": [{"delta": _}, *_]} | {"contentBlockDelta": _} | {"candidates": _}:
            return True
        case {"type": "AIMessageChunk"} | {"done": bool()}:
            return True
    return False


def _piece(chunk: Any) -> Any:
    match chunk:
        case str():
            return chunk
        case {"choices": [{"index": int(index)}, *_]} if index:  # a second candidate
            return None
        case {"choices": [{"delta": dict(delta)}, *_]}:
            return _INTERRUPTION if delta.get("tool_calls") else parts_of(delta.get("content"))
        case {"choices": [{"text": text}, *_]} | {"contentBlockDelta": {"delta": {"text": text}}}:
            return text
        case {"type": "content_block_delta", "delta": {"text": text}}:
            return text
        case {"type": "response.output_text.delta", "delta": text}:
            return text
        case {"snapshot": _} | {"signature_field_name": _}:  # another chunk holds the same
            return None
        case {"candidates": [{"content": {"parts": list(parts)}}, *_]}:
            return _piece({"role": "model", "parts": parts})
        case dict() if is_message(chunk):
            return parts_of(usual_form(chunk).get("content")) if is_reply(chunk) else _INTERRUPTION
        case {"delta": dict(message)} | {"message": dict(message), "done": _} if is_message(message):
            return _piece(message)
        case dict() if str(chunk.get("type") or chunk.get("event") or "text") in _TEXT_EVENTS:
            return next((chunk[key] for key in _PIECE_KEYS if isinstance(chunk.get(key), str)), None)
    return None

"""Messages that Gemini, Bedrock, OpenTelemetry, pydantic-ai and LlamaIndex record, in OpenAI's form."""

from typing import Any

_PYDANTIC_ROLES = {"system-prompt": "system", "user-prompt": "user", "retry-prompt": "tool"}
_SPEAKERS = ("user", "model", "assistant", "system", "developer", "tool", "function")
_THOUGHT = {"type": "thinking"}
_GEMINI_MEDIA = ("inline_data", "inlineData", "file_data", "fileData")
_BEDROCK_MEDIA = ("image", "document", "video", "audio")
_BEDROCK_PARTS = {"text", "reasoningContent", "toolUse", "toolResult", "cachePoint", *_BEDROCK_MEDIA}


def translated(item: Any) -> list[Any]:
    """The messages that an item stands for. Anything else is given back as it is."""
    match item:
        case {"kind": "request" | "response" as kind, "parts": list(parts)} if _are_dicts(parts):
            if kind == "response":
                return [_message("assistant", parts)]
            return [_message(_PYDANTIC_ROLES.get(part.get("part_kind"), "tool"), [part]) for part in parts]
        case {"role": role, "parts": list(parts)} | {"role": role, "blocks": list(parts)}:
            return [_message(role, parts)] if role in _SPEAKERS and "content" not in item else [item]
        case {"role": role, "content": [_, *_] as parts} if all(map(_is_bedrock_part, parts)):
            return [_message(role, parts)]
    return [item]


def _message(role: Any, parts: list[Any]) -> dict[str, Any]:
    content = [part(each) for each in parts]
    # These libraries let the user speak for a tool.
    if role == "user" and any(each.get("type") == "tool_result" for each in content):
        role = "tool"
    if role == "model" and all(each["type"] in ("text", "thinking") for each in content):
        # Gemini may cut a text into parts anywhere.
        return {"role": "assistant", "content": "".join(str(each.get("text", "")) for each in content)}
    return {"role": "assistant" if role == "model" else role, "content": content}


def part(given: Any) -> dict[str, Any]:
    if not isinstance(given, dict):
        return {"type": "text", "text": given}
    given = {key: value for key, value in given.items() if value is not None}
    match given:
        case {"thought": True} | {"reasoningContent": _}:
            return _THOUGHT
        case {"function_call": dict(call)} | {"functionCall": dict(call)} | {"toolUse": dict(call)}:
            return call | {"type": "tool_use"}
        case {"function_response": {"response": result}} | {"functionResponse": {"response": result}}:
            return _result(result)
        case {"toolResult": {"content": list(results)}}:
            return _result(
                [each.get("text") or each.get("json") for each in results if isinstance(each, dict)]
            )
        case {"type": "tool_call_response"}:
            return _result(given.get("response", given.get("result")))
        case {"type": "blob" | "uri"}:
            return {"type": given.get("modality", "file")}
        case {"part_kind": str(kind)} | {"block_type": str(kind)}:
            return _named_part(kind.replace("-", "_"), given)
        case {"type": _}:
            return dict(given)
        case {"text": text}:
            return {"type": "text", "text": text}
    if medium := next((key for key in _BEDROCK_MEDIA if key in given), None):
        return {"type": medium}
    if data := next((given[key] for key in _GEMINI_MEDIA if isinstance(given.get(key), dict)), None):
        return {"type": f"{data.get('mime_type') or data.get('mimeType')} file"}
    return {"type": "text", "text": ""}  # a cache mark, a signature or the like


def _named_part(kind: str, given: dict[str, Any]) -> dict[str, Any]:
    if kind.endswith("tool_call"):
        return {
            "type": "tool_use",
            "name": given.get("tool_name"),
            "args": given.get("args") or given.get("tool_kwargs"),
        }
    return {"type": kind, "content": given.get("text", given.get("content"))}


def _result(content: Any) -> dict[str, Any]:
    return {"type": "tool_result", "content": content}


def _is_bedrock_part(given: Any) -> bool:
    return isinstance(given, dict) and len(given) == 1 and given.keys() <= _BEDROCK_PARTS


def _are_dicts(values: list[Any]) -> bool:
    return all(isinstance(value, dict) for value in values)

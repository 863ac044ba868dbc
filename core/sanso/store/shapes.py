"""Finding the inputs in what a span was given, whichever library recorded it."""

import json
import re
from contextlib import suppress
from typing import Any

from sanso.domain.works import TOOL_STEPS
from sanso.store import dialects
from sanso.store.messages import (
    Turn,
    are_messages,
    decoded,
    parts_of,
    steps_and_reply,
    turns_of,
    without_media,
)
from sanso.store.replies import is_repr

# Of other SDKs whose calls look like OpenAI's.
_OTHER_SETTINGS = {"timeout", "text_format", "top_k", "thinking", "stop_sequences", "api_base", "base_url"}
_UNRECORDED = {"role": "note", "content": "(the provider kept the earlier turns; they are left out)"}
_NOT_GIVEN = re.compile(r"<[\w.]*\.(?:Omit|NotGiven) object at 0x\w+>|NOT_GIVEN")
_SYSTEM_KEYS = {"system_instruction", "systemInstruction", "system_prompt"}
_PYDANTIC_CONTENT = ("user_prompt", "message_history", "deps", TOOL_STEPS)
_BEDROCK_CONTENT = ("messages", "prompt", "inputText", TOOL_STEPS)


def inputs_of(request: Any, response: Any = None) -> dict[str, Any]:
    """A request's fields. A chat's system prompt and its settings become fields of their own.

    An agent's response also holds the tool results that its reply rests on.
    """
    system: list[str] = []
    fields = readable(_fields(decoded(request)), system)
    if system:
        given = parts_of(fields.get("system_prompt"))
        fields["system_prompt"] = "\n\n".join(filter(None, [given, *system]))
    if steps := steps_in(response):
        fields[TOOL_STEPS] = steps
    return dict(fields)


def settings_among(fields: dict[str, Any], by_pydantic_ai: bool = False) -> list[str]:
    """The fields that say how the text was made, under names that only an SDK's other fields give away."""
    if "modelId" in fields:
        return [name for name in fields if name not in _BEDROCK_CONTENT]
    if by_pydantic_ai and "user_prompt" in fields:
        return [name for name in fields if name not in _PYDANTIC_CONTENT]
    by_gemini = "contents" in fields and "model" in fields
    return [
        name
        for name, value in fields.items()
        if is_repr(value)
        or (by_gemini and name == "config")
        or (isinstance(value, dict) and _SYSTEM_KEYS & {*value})
    ]


def readable(value: Any, system: list[str]) -> Any:
    """With messages as turns and media named, at any depth. System prompts are moved to `system`."""
    if are_messages(value):
        turns = turns_of(value)
        system += [turn["content"] for turn in turns if turn["role"] == "system"]
        return [turn for turn in turns if turn["role"] != "system"]
    if isinstance(value, dict):
        return {name: readable(inner, system) for name, inner in value.items()}
    if isinstance(value, list):
        return [readable(inner, system) for inner in value]
    return without_media(value) if isinstance(value, str) else value


def steps_in(response: Any) -> list[Turn]:
    match response:
        case {"output": items} | {"messages": items} if are_messages(items):
            return steps_and_reply(items)[0]
    return []


def _fields(request: Any) -> dict[str, Any]:
    if isinstance(request, dict):
        request = {k: v for k, v in request.items() if not (isinstance(v, str) and _NOT_GIVEN.fullmatch(v))}
    match request:
        case None:
            return {}
        case [messages] if are_messages(messages):  # LangChain's batch of one
            return {"messages": messages}
        case list() if are_messages(request):
            return {"messages": request}
        case {"model": model, "messages": messages, **rest} if are_messages(messages):
            system = {"system_prompt": parts_of(rest.pop("system"))} if "system" in rest else {}
            return {"messages": messages} | system | _settings(model, rest)
        case {"model": model, "input": given, **rest} if _is_responses_call(given, rest):
            turns: list[Any] = [{"role": "system", "content": rest.pop("instructions", None)}]
            turns += [_UNRECORDED] if rest.get("previous_response_id") or rest.get("conversation") else []
            turns += [{"role": "user", "content": given}] if isinstance(given, str) else given
            return {"messages": turns} | _settings(model, rest)
        case {"model": _, "contents": list(parts)} if not are_messages(parts) and dict in map(type, parts):
            return dict(request) | {"contents": parts_of([dialects.part(part) for part in parts])}
        case {"modelId": _, "body": str(body)}:  # Bedrock passes on the model's own request
            with suppress(ValueError, TypeError):
                return dict(json.loads(body) | request)
            return dict(request)
        case dict() if len(request) == 1 and isinstance(inner := next(iter(request.values())), dict):
            return _fields(inner)  # such as generate(spec) or predict(request)
        case dict():
            return dict(request)
    return {"input": request}


def _is_responses_call(given: Any, rest: dict[Any, Any]) -> bool:
    # A traced function can have `model` and `input` arguments too, beside others that are real inputs.
    return are_messages(given) or (isinstance(given, str) and all(map(_is_setting, rest)))


def _settings(model: Any, rest: dict[Any, Any]) -> dict[str, Any]:
    """A traced function's other arguments stay inputs."""
    parameters = {name: value for name, value in rest.items() if _is_setting(name)}
    others = {name: value for name, value in rest.items() if name not in parameters}
    return others | {"model": model} | ({"parameters": parameters} if parameters else {})


def _is_setting(name: str) -> bool:
    from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming as Chat
    from openai.types.responses.response_create_params import ResponseCreateParamsStreaming as Responses

    known = name in Chat.__annotations__ or name in Responses.__annotations__
    return known or name in _OTHER_SETTINGS or name.startswith("extra_")

"""Finding the inputs and the text in what a trace recorded, whichever library recorded it."""

from collections.abc import Iterator, Sequence
from typing import Any

from sanso.domain.works import TOOL_STEPS, as_text
from sanso.store.messages import Turn, are_messages, content_of, is_message, parts_of, turns_of, without_media

Path = Sequence[Any]
"""The keys that lead to a value in `{"inputs": …, "outputs": …}`."""

# Of other SDKs whose calls look like OpenAI's.
_OTHER_SETTINGS = {"timeout", "text_format", "top_k", "thinking", "stop_sequences", "api_base", "base_url"}
_UNRECORDED = {"role": "note", "content": "(the provider kept the earlier turns; they are left out)"}


def text_of(response: Any) -> str | None:
    """The text of a response, or None if its shape is not known."""
    match response:
        case str():
            return without_media(response)
        case {"choices": [{"message": dict(message)}, *_]}:
            return content_of({"role": "assistant", "content": None} | message)
        case {"generations": [[{"message": message}, *_], *_]} if is_message(message):
            return content_of(message)
        case {"choices": [{"text": str(text)}, *_]} | {"generations": [[{"text": str(text)}, *_], *_]}:
            return text
        case {"output": items} if are_messages(items):
            return "\n\n".join(turn["content"] for turn in _steps_and_reply(items)[1])
        case {"object": "response", "output": list()}:  # it only reasoned
            return ""
        case {"messages": [*_, last]} | [*_, last] if is_message(last):
            return content_of(last)
        case dict() if is_message(response):
            return content_of(response)
        case dict() if len(response) == 1 and isinstance(text := next(iter(response.values())), str):
            return without_media(text)
    return None


def inputs_of(request: Any, response: Any = None) -> dict[str, Any]:
    """A request's fields. A chat's system prompt and its settings become fields of their own.

    An agent's response also holds the tool results that its reply rests on.
    """
    system: list[str] = []
    fields = _readable(_fields(request), system)
    if system:
        given = parts_of(fields.get("system_prompt"))
        fields["system_prompt"] = "\n\n".join(filter(None, [given, *system]))
    if steps := _tool_steps(response):
        fields[TOOL_STEPS] = steps
    return dict(fields)


def value_at(recorded: Any, path: Path) -> Any:
    for step in path:
        try:
            recorded = recorded[step] if isinstance(recorded, dict | list) else None
        except (LookupError, TypeError):
            return None
    return _readable(recorded, [])


def leaves(recorded: Any, path: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Each value that a user could pick as a field, with its path."""
    if isinstance(recorded, dict) and len(path) < 8:
        for key, value in recorded.items():
            yield from leaves(value, (*path, key))
    elif isinstance(recorded, list) and len(path) < 8 and not are_messages(recorded):
        for index, value in enumerate(recorded[:3]):
            yield from leaves(value, (*path, index))
    elif recorded is not None:
        yield path, as_text(_readable(recorded, []))


def _fields(request: Any) -> dict[str, Any]:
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


def _readable(value: Any, system: list[str]) -> Any:
    """With messages as turns and media named, at any depth. System prompts are moved to `system`."""
    if are_messages(value):
        turns = turns_of(value)
        system += [turn["content"] for turn in turns if turn["role"] == "system"]
        return [turn for turn in turns if turn["role"] != "system"]
    if isinstance(value, dict):
        return {name: _readable(inner, system) for name, inner in value.items()}
    if isinstance(value, list):
        return [_readable(inner, system) for inner in value]
    return without_media(value) if isinstance(value, str) else value


def _tool_steps(response: Any) -> list[Turn]:
    match response:
        case {"output": items} | {"messages": items} if are_messages(items):
            return _steps_and_reply(items)[0]
    return []


def _steps_and_reply(messages: list[Any]) -> tuple[list[Turn], list[Turn]]:
    """The turns since the user last spoke, split after the last tool result."""
    turns = turns_of(messages)

    def after_last(*roles: str) -> int:
        return max((index + 1 for index, turn in enumerate(turns) if turn["role"] in roles), default=0)

    asked, answered = after_last("user", "system"), after_last("user", "system", "tool")
    return turns[asked:answered], turns[answered:]

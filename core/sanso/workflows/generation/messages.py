"""From a prompt and a work's inputs to the messages that are sent, and back."""

import json
import re
from collections.abc import Mapping
from typing import Any

from sanso.domain.prompts import Template
from sanso.domain.works import HISTORY, TOOL_STEPS, Work, as_text, default_inputs
from sanso.llm.request import Question, Request, Subject
from sanso.store.generation import render, variables_of

Turns = list[dict[str, Any]]
_VARIABLE = re.compile(r"\{\{\s*([A-Za-z_]\w*)\s*\}\}")


class Conversation(Request):
    """A request whose subject is a whole list of messages."""

    @classmethod
    def of(cls, turns: Turns, parameters: Mapping[str, Any], draw: int) -> "Conversation":
        return cls(Subject("", json.dumps(turns, ensure_ascii=False)), Question("", None, parameters), draw)

    @property
    def messages(self) -> list[dict[str, str]]:
        return list(json.loads(self.subject.text))


def messages_for(template: Template, work: Work, system: str = "") -> Turns:
    """A prompt that does not take the work's conversation or inputs itself stands before them."""
    filled, variables = render(template, work.inputs), variables_of(template)
    following = [] if "messages" in variables else _conversation(work)
    history = work.inputs.get(HISTORY, []) if work.is_evidence(HISTORY) and HISTORY not in variables else []
    fields = [
        name for name in default_inputs([work]) if name != TOOL_STEPS and not (history and name == HISTORY)
    ]
    if not following and not variables and fields:
        lines = [f"{name}: {as_text(work.inputs[name])}" for name in fields]
        following = [_turn("user", as_text(work.inputs[fields[0]]) if len(fields) == 1 else "\n".join(lines))]
    opening = [_turn("system" if following else "user", filled)] if isinstance(filled, str) else filled
    system = as_text(work.inputs.get("system_prompt")) or system
    if system and "system_prompt" not in variables and all(turn["role"] != "system" for turn in opening):
        opening = [_turn("system", system), *opening]
    turns = [*opening, *following]
    start = next((index for index, turn in enumerate(turns) if turn["role"] != "system"), len(turns))
    return [*turns[:start], *history, *turns[start:]]


def recovered_inputs(template: Template, work: Work) -> dict[str, Any]:
    """A work's inputs with the prompt's variables, for a trace that recorded only the filled-in messages."""
    inputs, turns = dict(work.inputs), _conversation(work)
    if not turns or all(name in inputs for name in variables_of(template)):
        return inputs
    system = as_text(inputs.get("system_prompt"))
    lone = template if isinstance(template, str) else as_text(template[0]["content"]) * (len(template) == 1)
    if lone and (values := _unfill(lone, system)):
        return inputs | values
    if isinstance(template, str):
        values = _unfill(template, as_text(turns[0]["content"])) if len(turns) == 1 else {}
    else:
        opening = [_turn("system", system)] if template[0]["role"] == "system" else []
        values = _unfill(as_text(template), as_text(opening + turns))
    return (
        {name: value for name, value in inputs.items() if name != "messages"} | values if values else inputs
    )


def _unfill(template: str, text: str) -> dict[str, str]:
    """The values that turn the template into the text. Empty if none do."""
    literals, names = _VARIABLE.split(template)[::2], _VARIABLE.findall(template)
    if (
        not names
        or not all(literals[1:-1])
        or not (text.startswith(literals[0]) and text.endswith(literals[-1]))
    ):
        return {}
    rest, found = text.removeprefix(literals[0]).removesuffix(literals[-1]), []
    for literal in literals[1:-1]:
        value, _literal, rest = rest.partition(literal)
        found.append(value)
    values = dict(zip(names, [*found, rest], strict=True))
    return values if _VARIABLE.sub(lambda match: values[match[1]], template) == text else {}


def _conversation(work: Work) -> Turns:
    turns = work.inputs.get("messages")
    spoken = isinstance(turns, list) and all(
        isinstance(t, dict) and {"role", "content"} <= t.keys() for t in turns
    )
    return list(turns or []) if spoken else []


def _turn(role: str, content: str) -> dict[str, Any]:
    return {"role": role, "content": content}

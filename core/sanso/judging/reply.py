"""Reading a judge's reply: the right value, or `Unreadable`, and never a guess."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from sanso.base.i18n import _
from sanso.base.text import storable
from sanso.domain.scale import Scale, Value
from sanso.llm.request import Unreadable

_OBJECT_START = re.compile(r'\{\s*"')
_THINKING_TAG = re.compile(r"<(/?)(?:think|thinking|reasoning)>", re.IGNORECASE)
_PROSE_SCORE = re.compile(
    r"""(?:score|スコア)["'*\s]{0,4}(?:[:=：は]|is\b)["'*\s]{0,4}(?P<score>-?\d+\.\d+|-?\w+)"""
)
_LANDMARK = re.compile(
    "|".join(mark.pattern for mark in (_OBJECT_START, _THINKING_TAG, _PROSE_SCORE)), re.IGNORECASE
)
_FULL_WIDTH_SCORE = re.compile(r'("score"\s*:\s*)([０-９]+)')


class Answer(NamedTuple):
    value: Value
    rationale: str
    evidence: tuple[str, ...]


@lru_cache(maxsize=50_000)
def read_answer(reply: str, scale: Scale) -> Answer:
    said = _after_thinking(reply)
    answers = [found for found in said if isinstance(found, dict) and "score" in found]
    if not answers:
        raise Unreadable(_("The reply holds no JSON object with a score."))
    values = {scale.read(answer["score"]) for answer in answers}
    # If the prose gives another score, the object may be one that the judge quoted from the work.
    values |= {scale.read(found) for found in said if isinstance(found, str)} - {None}
    if len(values) > 1:
        raise Unreadable(_("The reply gives more than one score."))
    answer, value = answers[-1], values.pop()
    if value is None:
        score = storable(json.dumps(answer["score"], ensure_ascii=False)[:80])
        raise Unreadable(_("The score {score} is not on the scale.", score=score))
    rationale, evidence = answer.get("rationale") or "", answer.get("evidence") or []
    quotes = evidence if isinstance(evidence, list) else [evidence]
    return Answer(value, _text(rationale), tuple(_text(quote) for quote in quotes if quote))


def json_objects(reply: str) -> list[dict[str, Any]]:
    """The outermost JSON objects in a reply, leaving out any drafts in a thinking block."""
    return [found for found in _after_thinking(reply) if isinstance(found, dict)]


def _after_thinking(reply: str) -> list[dict[str, Any] | str]:
    found: list[dict[str, Any] | str] = []
    thinking = False
    for item in _scan(reply):
        if isinstance(item, dict | str):
            found += [] if thinking else [item]
        else:
            # Some templates open the block in the prompt, so the reply only closes it.
            thinking, found = not item[1], []
    return found


def _scan(reply: str) -> Iterator[dict[str, Any] | str | re.Match[str]]:
    """Objects, scores in prose and thinking tags, in order. A tag inside an object's string is just text."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_conflicts)
    reply, position = _FULL_WIDTH_SCORE.sub(lambda match: f"{match[1]}{int(match[2])}", reply), 0
    while landmark := _LANDMARK.search(reply, position):
        position = landmark.end()
        if not landmark[0].startswith("{"):
            yield landmark["score"] or landmark
            continue
        try:
            found, position = decoder.raw_decode(reply, landmark.start())
        except json.JSONDecodeError as error:
            # An object that breaks off may quote a score. Nothing inside it is the answer.
            tag = _THINKING_TAG.search(reply, position)
            if tag is None and '"score"' in reply[landmark.start() :]:
                raise Unreadable(_("The reply's JSON is broken: {cause}.", cause=error.msg)) from None
            position = tag.start() if tag else len(reply)
        except (RecursionError, ValueError) as error:
            raise Unreadable(_("The reply's JSON is broken: {cause}.", cause=error)) from None
        else:
            yield found


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if repr(found.setdefault(key.lower(), value)) != repr(value):  # as True == 1
            raise ValueError(_("the key {name} is repeated", name=key))
    return found


def _text(value: Any) -> str:
    return storable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).strip()


def is_bare_json(reply: str) -> bool:
    """Whether the reply is one object and nothing else, as it is when a server enforces the schema."""
    return reply.lstrip().startswith("{") and reply.rstrip().endswith("}")

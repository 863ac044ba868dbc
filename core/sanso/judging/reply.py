"""Reading a judge's reply: the right value, or `Unreadable`, and never a guess."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import json_repair

from sanso.base.i18n import _
from sanso.base.text import storable
from sanso.base.thinking import THINKING_MARKER
from sanso.domain.scale import Scale, Value
from sanso.llm.request import Unreadable

_OBJECT_START = re.compile(r"""\{\s*(?:["'“]|\w+\s*:)""")
_SCORE_KEY = re.compile(r"""\bscore["'”]?\s*:""", re.IGNORECASE)
_LONE_VALUE = re.compile(r"""\s*["'“]?([^"'“”,{}\n]+?)["'”]?\s*(?:,(?!\d)|[}\n]|//)""")
_LONGEST_REPAIR = 20_000
_WORD = re.compile(r"-?\d+\.\d+|-?\w+")
_LONGEST_LABEL = 200
_PROSE_SCORE = re.compile(
    r"""(?:score|スコア)["'*\s]{0,4}(?:[:=：は]|is\b)["'*\s]{0,4}(?P<score>-?\d+\.\d+|-?\w+)"""
)
_LANDMARK = re.compile(
    "|".join(mark.pattern for mark in (_OBJECT_START, THINKING_MARKER, _PROSE_SCORE)), re.IGNORECASE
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
    values |= {_value_opening(found, scale) for found in said if isinstance(found, str)} - {None}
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


def _value_opening(prose: str, scale: Scale) -> Value | None:
    """The longest, as a label may have several words."""
    values = [scale.read(prose[: word.end()]) for word in _WORD.finditer(prose)]
    return next((value for value in reversed(values) if value is not None), None)


def _after_thinking(reply: str) -> list[dict[str, Any] | str]:
    found: list[dict[str, Any] | str] = []
    thinking = False
    for item in _scan(reply):
        if isinstance(item, dict | str):
            found += [] if thinking else [item]
        else:
            # Some templates open the block in the prompt, so the reply only closes it.
            thinking, found = bool(item["opening"]), []
    return found


def _scan(reply: str) -> Iterator[dict[str, Any] | str | re.Match[str]]:
    """Objects, scores in prose and thinking tags, in order. A tag inside an object's string is just text."""
    decoder = json.JSONDecoder(strict=False, object_pairs_hook=_without_conflicts)
    reply, position = _FULL_WIDTH_SCORE.sub(lambda match: f"{match[1]}{int(match[2])}", reply), 0
    while landmark := _LANDMARK.search(reply, position):
        position = landmark.end()
        if not landmark[0].startswith("{"):
            yield (
                reply[landmark.start("score") : position + _LONGEST_LABEL] if landmark["score"] else landmark
            )
            continue
        try:
            found, position = decoder.raw_decode(reply, landmark.start())
        except json.JSONDecodeError as error:
            tag = THINKING_MARKER.search(reply, position)
            end = tag.start() if tag else len(reply)
            written = reply[landmark.start() : reply.rfind("}", 0, end) + 1]
            if repaired := _repaired(written):
                position = landmark.start() + len(written)
                yield repaired
            elif landmark[0].endswith('"'):
                # An object that breaks off may quote a score. Nothing inside it is the answer.
                if tag is None and '"score"' in reply[landmark.start() :]:
                    raise Unreadable(_("The reply's JSON is broken: {cause}.", cause=error.msg)) from None
                position = end
        except (RecursionError, ValueError) as error:
            raise Unreadable(_("The reply's JSON is broken: {cause}.", cause=error)) from None
        else:
            yield found


def _repaired(written: str) -> dict[str, Any] | None:
    """An object that is not strictly JSON, if it is whole and has one score, which repair leaves alone."""
    keys = list(_SCORE_KEY.finditer(written))
    if len(keys) != 1 or written.count("{") != 1 or len(written) > _LONGEST_REPAIR:
        return None
    value = _LONE_VALUE.match(written, keys[0].end())
    try:
        found = json_repair.loads(written)
    except (RecursionError, ValueError):
        return None
    if not (value and isinstance(found, dict)):
        return None
    lowered = {key.lower(): item for key, item in found.items()}
    return lowered if "score" in lowered and str(lowered["score"]).lower() == value[1].lower() else None


def _without_conflicts(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if repr(found.setdefault(key.lower(), value)) != repr(value):  # as True == 1
            raise ValueError(_("the key {name} is repeated", name=key))
    return found


def _text(value: Any) -> str:
    return storable(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)).strip()

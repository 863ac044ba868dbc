"""Prompts that have a model write a rubric: rewording its criteria, and drafting one from nothing."""

import json
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from sanso.base.i18n import _
from sanso.base.text import storable
from sanso.domain.judge import Judge
from sanso.domain.rubric import LAYERS, Layer
from sanso.judging.prompt import fenced, object_schema
from sanso.judging.reply import json_objects
from sanso.judging.review import MATERIAL
from sanso.llm.request import Question, Request, Subject, Unreadable

Facts = Mapping[str, str]
"""What is known about one work, each fact under a label."""

SHORT = 1200
"""Characters in a criterion. People stop reading a longer one, and every call pays for it."""
APPROACHES = (
    "Keep what is not at issue, and add or change only what it takes.",
    "Write it afresh, as the instructions that these people would give to a new colleague.",
)
MOST_CRITERIA = 12
_TEXT = {"type": "string"}
_REWRITE = """# Reply
Reword {what} so that a judge who follows it would score new texts as these people would, and would avoid \
any fault that they found. {approach}

First work out where the people draw the line, from their notes and from the cases that the judge got right: \
what they count against a text that the judge lets go, and what they let go that the judge counts. Their \
line is the standard, even where you would draw it elsewhere. Then tell the judge what to check, what counts \
and what does not, and which way to lean when in doubt. People also slip, so follow the pattern and not \
every case.

State general rules that hold for texts on any subject: do not quote, retell or name these texts. Keep the \
language of the present wording, and stay within {limit:,} characters{each}. Reply with one JSON object, \
with these keys in this order:
- "reason": what the judge gets wrong and what you changed, in a few sentences, in that language
{keys}"""
_DRAFT = """# Reply
Draft a rubric with which a model can judge new texts of this kind, one criterion at a time. It has three \
layers, of which any may stay empty:
- "requirement": answered yes or no, where yes is a pass. Something that makes a text unacceptable when it \
fails. Say what fails it, and what does not.
- "quality": scored from 1 to 5, where 3 is ordinary work that does its job. Ask about an effect on the \
reader, never whether some element is present. End with the criterion's own caps, such as "At most 2 if …".
- "diagnostic": a trait from 1 (very low) to 5 (very high) that is neither good nor bad. Use no word of \
praise or blame.

Rules:
- One aspect for each criterion. A flaw counts in one criterion only, so no cap is shared.
- Take the criteria from the material, and write as few as cover it: at most {most}, each within 600 \
characters. Where people rejected texts, the requirements together should fail what they rejected and pass \
what they accepted, even where you would draw the line elsewhere.
- Do not demand what a good text of this kind may leave out.
- State general rules: do not quote, retell or name these texts in a criterion.
- The judge sees one text and its inputs, and none of this material.

Write in {language}. Reply with one JSON object, with these keys in this order:
- "task": one or two sentences that tell the judge what it is reading
- "criteria": a list of objects, each with these keys in this order:
  - "sources": up to three short quotations that it comes from, copied exactly from the material: from \
people's comments if there are any, or else from the reference works or the goal
  - "layer": "requirement", "quality" or "diagnostic"
  - "name": in English snake_case
  - "label": a few words for readers
  - "text": the criterion"""


class Wording(NamedTuple):
    texts: dict[str, str]
    """By criterion."""
    reason: str


class DraftedCriterion(NamedTuple):
    name: str
    layer: Layer
    label: str
    text: str
    sources: tuple[str, ...]


def rewrite_request(
    judge: Judge, names: Sequence[str], standing: str, cases: Sequence[Facts], approach: str, attempt: int
) -> Request:
    """Several `names` are requirements that people rated as a whole. A later `attempt` is a fresh call."""
    rubric, alone = judge.rubric, len(names) == 1
    section = rubric.section(rubric.layers[names[0]])
    limit = max(SHORT if alone else SHORT // 2, *(len(rubric.criteria[name].text) + 200 for name in names))
    subject = _subject(
        "You improve a rubric that a model uses to judge texts.",
        {
            "What the judge is told first": rubric.task,
            "The score, which stays as it is": "\n\n".join(
                filter(None, [rubric.scales[names[0]].wording("en"), section.scale, section.anchors])
            ),
            **{f"The criterion to reword: {name}": rubric.criteria[name].text for name in names},
            "How the judge stands against people": standing,
            "Cases": _listed("case", cases),
        },
    )
    keys = {"text": names[0]} if alone else {f"text_{number}": name for number, name in enumerate(names, 1)}
    question = _REWRITE.format(
        what="the criterion" if alone else "each criterion, keeping it to its own aspect,",
        approach=approach,
        limit=limit,
        each="" if alone else " for each",
        keys="\n".join(f'- "{key}": the whole new text of {name}' for key, name in keys.items()),
    )
    schema = object_schema({"reason": _TEXT} | dict.fromkeys(keys, _TEXT))
    # Models count characters poorly, so only a text that is far too long is asked for again.
    read = partial(_read_wording, keys=keys, longest=limit * 2)
    return Request(subject, Question(question, schema, judge.parameters, read, reply_tokens=SHORT), attempt)


def draft_request(
    *,
    goal: str,
    inputs: Sequence[str],
    references: Sequence[Facts],
    rated: Sequence[Facts],
    language: str,
    parameters: Mapping[str, Any],
    attempt: int,
) -> Request:
    subject = _subject(
        "You write a rubric that a model will use to judge texts.",
        {
            "The goal": goal and fenced("goal", goal),
            "The inputs that the judge sees beside a text": ", ".join(inputs),
            "Reference works, which people admire": _listed("work", references),
            "Texts, and what people said of them": _listed("case", rated),
        },
    )
    criterion = {
        "sources": {"type": "array", "items": _TEXT},
        "layer": {"type": "string", "enum": list(LAYERS)},
    } | dict.fromkeys(("name", "label", "text"), _TEXT)
    schema = object_schema({"task": _TEXT, "criteria": {"type": "array", "items": object_schema(criterion)}})
    question = _DRAFT.format(most=MOST_CRITERIA, language="Japanese" if language == "ja" else "English")
    return Request(
        subject, Question(question, schema, parameters, read_draft, reply_tokens=2 * SHORT), attempt
    )


def read_draft(reply: str) -> tuple[str, list[DraftedCriterion]]:
    """The task, and the criteria."""
    found: dict[str, Any] = next(
        (found for found in reversed(json_objects(reply)) if "criteria" in found), {}
    )
    if not (isinstance(listed := found.get("criteria"), list) and listed):
        raise Unreadable(_("The reply holds no criteria."))
    criteria = []
    for item in listed:
        if not (
            isinstance(item, dict)
            and item.get("layer") in LAYERS
            and _text(item, "name")
            and _text(item, "text")
        ):
            shown = storable(json.dumps(item, ensure_ascii=False)[:80])
            raise Unreadable(_("A criterion in the reply lacks its name, layer or text: {text}", text=shown))
        sources = item["sources"] if isinstance(item.get("sources"), list) else []
        criteria.append(
            DraftedCriterion(
                name="_".join(_text(item, "name").split())[:60],
                layer=item["layer"],
                label=_text(item, "label"),
                text=_text(item, "text"),
                sources=tuple(storable(quote) for quote in sources if isinstance(quote, str)),
            )
        )
    if len({criterion.name for criterion in criteria}) < len(criteria):
        raise Unreadable(_("Two criteria in the reply have the same name."))
    return _text(found, "task"), criteria


def _read_wording(reply: str, keys: Mapping[str, str], longest: int) -> Wording:
    for found in reversed(json_objects(reply)):
        texts = {name: _text(found, key) for key, name in keys.items()}
        if max(map(len, texts.values())) > longest:
            raise Unreadable(_("The new text has more than {limit:,} characters.", limit=longest))
        if all(texts.values()):
            return Wording(texts, _text(found, "reason"))
    raise Unreadable(_("The reply holds no new text for the criterion."))


def _text(found: Mapping[str, Any], key: str) -> str:
    return storable(found[key]).strip() if isinstance(found.get(key), str) else ""


def _listed(tag: str, works: Sequence[Facts]) -> str:
    return "\n\n".join(
        fenced(tag, "\n".join(f"{label}: {fact}" for label, fact in facts.items() if fact)) for facts in works
    )


def _subject(role: str, parts: Mapping[str, str]) -> Subject:
    text = "".join(f"# {heading}\n{body}\n\n" for heading, body in parts.items() if body)
    return Subject(f"{role} {MATERIAL}", text)

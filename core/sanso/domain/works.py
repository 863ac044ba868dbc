"""A work: the inputs and the text that get judged."""

import json
import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, NamedTuple, Self, TypeAlias

# Inputs that say who wrote a text or how, and so would sway a judge. The user can still choose them.
HIDDEN_BY_DEFAULT = frozenset({
    "author", "generator", "id", "kind", "title", "work_id", "version", "prompt_version",
    "model", "model_name", "model_id", "modelid", "model_version",
    "parameters", "temperature", "top_p", "max_tokens", "seed",
    "system", "system_prompt", "system_message", "system_instruction", "system_instructions", "api_key",
})  # fmt: skip

RETRIEVED, TOOL_STEPS, HISTORY = EVIDENCE = ("retrieved", "tool_steps", "history")
"""The inputs that hold what an application looked up, did and was told before, on the way to its text."""

MODEL_WRITTEN = "model-written-"
"""Begins the id of a work whose inputs a model drafted. Ids follow a work into every run."""

InputKind: TypeAlias = Literal["evidence", "expectation", "setting"]
"""Of an input that is not simply part of what was asked. A setting says how the text was made."""

_QUESTIONS = ("question", "query", "user_prompt", "user_input", "user_message", "str_or_query_bundle",
              "user_msg", "contents", "message", "q", "input")  # fmt: skip
_LABEL_LENGTH = 40

# Without a bar, ruby belongs to the kanji before it and is kana. Other 《…》 is a title or emphasis.
_RUBY = re.compile(r"[｜|]([^｜|《》\n]+)《[^《》\n]+》|(?<=[一-鿿々〆ヶ])《[ぁ-ゖァ-ヺー・ゝゞ]+》")


class Feedback(NamedTuple):
    name: str
    value: str
    comment: str = ""
    source: str = ""


@dataclass(frozen=True, eq=False)
class Work:
    id: str
    """The imported id, unique in its run, or else the original trace's id."""
    text: str
    inputs: Mapping[str, Any] = field(default_factory=dict)
    title: str = ""
    reference: bool = False
    trace_id: str = ""
    """The original trace. Empty until the work is stored."""
    corrections: Mapping[str, str] = field(default_factory=dict)
    """Context values that a person recorded on the original. An empty one says that there is none."""
    kinds: Mapping[str, InputKind] = field(default_factory=dict)
    """By input. Every turn of a session has `history` here, also the first, which lacks that input."""
    feedback: Sequence[Feedback] = ()
    """What people and applications said on the original, outside Sanso."""

    @property
    def key(self) -> str:
        """Unique even among attached references, whose imported ids may repeat the run's."""
        return self.trace_id or self.id

    @property
    def is_drafted(self) -> bool:
        return self.id.startswith(MODEL_WRITTEN)

    def input(self, name: str) -> Any:
        """An input's value, also if its name was typed as a heading: `Episode Role` for `episode_role`."""
        return self.inputs.get(name_among(self.inputs, name))

    def is_evidence(self, name: str) -> bool:
        """False for a user's own field called `history` or `retrieved`."""
        return name == TOOL_STEPS or self.kinds.get(name) == "evidence"

    def as_requested(self) -> Self:
        """Without the evidence and expectations that were found beside its request and response."""
        kinds = {name: kind for name, kind in self.kinds.items() if kind == "setting"}
        inputs = {name: v for name, v in self.inputs.items() if name in kinds or name not in self.kinds}
        return replace(self, inputs=inputs, kinds=kinds)

    @property
    def question(self) -> str:
        """What the user last asked. Empty if no input reads as that."""
        asked = (self.inputs[name] for name in (*_QUESTIONS, "messages") if name in self.inputs)
        for value in asked:
            if isinstance(value, str) and value.strip():
                return value
            if turns := user_turns(value):
                return turns[-1]
        return ""

    @property
    def label(self) -> str:
        """What to call the work on a page. A bare trace id tells a reader nothing."""
        if self.title or self.id not in ("", self.trace_id):
            return self.title or self.id
        return clipped(self.question or self.text, _LABEL_LENGTH) or self.id


def clipped(text: str, length: int) -> str:
    """The start of a text, on one line."""
    return shortened(" ".join(text[: 5 * length].split()), length)


def shortened(text: str, length: int) -> str:
    return text[:length].rstrip() + "…" if len(text) > length else text


def name_among(names: Collection[str], typed: str) -> str:
    """The name that someone means, whatever its case and spacing. `typed` itself if there is none."""
    if typed in names:
        return typed
    return next((name for name in names if loose(name) == loose(typed)), typed)


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """A field's name without the differences in case, width and spacing that people type."""
    return "_".join(unicodedata.normalize("NFKC", name).casefold().replace("-", " ").split())


def count_characters(text: str) -> int:
    """Code points, with a line break as one however it was saved."""
    return len(text) - text.count("\r\n")


def has_ruby(text: str) -> bool:
    return _RUBY.search(text) is not None


def strip_ruby(text: str) -> str:
    """Turn `｜漢字《かんじ》` and `漢字《かんじ》` into `漢字`."""
    return _RUBY.sub(lambda match: match[1] or "", text)


def counted(works: Sequence[Work]) -> list[Work]:
    """The works behind a run's figures. References count only in a run that has nothing else."""
    return [work for work in works if not work.reference] or list(works)


def matching(works: Sequence[Work], query: str) -> list[Work]:
    """The works whose id is the query, or whose label, question, text or feedback holds it."""
    query = query.strip().casefold()
    if not query:
        return list(works)
    exact = [work for work in works if work.id.casefold() == query]

    def searched(work: Work) -> str:
        said = (f"{each.name}: {each.value} {each.comment}" for each in work.feedback)
        return "\n".join([work.label, work.question, work.text, *said]).casefold()

    return exact or [work for work in works if query in searched(work)]


def input_fields(works: Iterable[Work]) -> list[str]:
    return list(dict.fromkeys(name for work in works for name in work.inputs))


def default_inputs(works: Sequence[Work]) -> tuple[str, ...]:
    """The fields that judges see unless the user chooses. Extra fields of references would give them away."""
    works = counted(works)
    hidden = {name for work in works for name, kind in work.kinds.items() if kind == "setting"}
    given = (name for work in works for name in work.inputs if work.kinds.get(name) != "expectation")
    return tuple(
        name for name in dict.fromkeys(given) if name not in hidden and loose(name) not in HIDDEN_BY_DEFAULT
    )


def as_text(value: Any) -> str:
    """An input's value as judges and people read it. A conversation becomes a transcript."""
    if value is None or isinstance(value, str):
        return value or ""
    if is_transcript(value):
        return "\n\n".join(f"[{turn['role']}]\n{turn['content']}" for turn in value)
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def is_transcript(value: Any) -> bool:
    if not (isinstance(value, list) and value):
        return False
    return all(isinstance(turn, dict) and turn.keys() == {"role", "content"} for turn in value)


def user_turns(value: Any) -> list[str]:
    """Empty for anything but a transcript."""
    turns = value if is_transcript(value) else ()
    return [as_text(turn["content"]) for turn in turns if turn["role"] == "user"]


def is_japanese(text: str) -> bool:
    return re.search("[ぁ-ヺ]", text[:500]) is not None

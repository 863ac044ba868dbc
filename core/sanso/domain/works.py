"""A work: the inputs and the text that get judged."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

# Inputs that say who wrote a text or how, and so would sway a judge. The user can still choose them.
HIDDEN_BY_DEFAULT = frozenset({
    "author", "id", "kind", "title", "work_id", "version", "prompt_version",
    "model", "model_name", "model_id", "parameters", "temperature", "top_p", "max_tokens", "seed",
    "system", "system_prompt", "system_message", "system_instruction", "system_instructions", "api_key",
})  # fmt: skip

TOOL_STEPS = "tool_steps"
"""The input that holds what an agent did between the last turn and its reply."""

# Without a bar, ruby belongs to the kanji before it and is kana. Other 《…》 is a title or emphasis.
_RUBY = re.compile(r"[｜|]([^｜|《》\n]+)《[^《》\n]+》|(?<=[一-鿿々〆ヶ])《[ぁ-ゖァ-ヺー・ゝゞ]+》")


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
    """Context values that a person recorded on the original."""

    @property
    def key(self) -> str:
        """Unique even among attached references, whose imported ids may repeat the run's."""
        return self.trace_id or self.id

    def input(self, name: str) -> Any:
        """An input's value, also if its name was typed as a heading: `Episode Role` for `episode_role`."""
        if name in self.inputs:
            return self.inputs[name]
        return next((value for key, value in self.inputs.items() if loose(key) == loose(name)), None)

    @property
    def label(self) -> str:
        """What to call the work on a page. A bare trace id tells a reader nothing."""
        if self.title or self.id not in ("", self.trace_id):
            return self.title or self.id
        opening = " ".join(self.text[:200].split())
        return (opening[:40] + "…" if len(opening) > 40 else opening) or self.id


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
    """The works whose id is the query, or whose label or text holds it."""
    query = query.strip().casefold()
    if not query:
        return list(works)
    exact = [work for work in works if work.id.casefold() == query]
    return exact or [work for work in works if query in f"{work.label}\n{work.text}".casefold()]


def input_fields(works: Iterable[Work]) -> list[str]:
    return list(dict.fromkeys(name for work in works for name in work.inputs))


def default_inputs(works: Sequence[Work]) -> tuple[str, ...]:
    """The fields that judges see unless the user chooses. Extra fields of references would give them away."""
    return tuple(name for name in input_fields(counted(works)) if loose(name) not in HIDDEN_BY_DEFAULT)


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


def is_japanese(text: str) -> bool:
    return re.search("[ぁ-ヺ]", text[:500]) is not None

"""Works and rationales of a real length and vocabulary, cut from the English sample."""

import json
import random
from pathlib import Path

import yaml

from sanso.base.text import sentences

_SAMPLE = Path(__file__).parents[2] / "core/sanso/workflows/sample/en"
_STORIES = yaml.safe_load((_SAMPLE / "works.yaml").read_text(encoding="utf-8"))["premises"]
_SENTENCES = [sentence for story in _STORIES for text in story["texts"] for sentence in sentences(text)]
_REASONS = [
    sentence
    for line in (_SAMPLE / "replies.jsonl").read_text(encoding="utf-8").splitlines()
    for sentence in sentences(json.loads(json.loads(line)["reply"])["rationale"])
]


def prose(length):
    drawn = random.choices(_SENTENCES, k=length // 15)
    return f"{random.getrandbits(32):x} {' '.join(drawn)}"[:length]


def make_works(count, characters=1500):
    """Rows of a table of works, each `characters` long with its inputs, and in no cache yet."""
    fields = "protagonist", "ability", "world", "episode_goal", "future_plot"
    return [
        {"work_id": f"w{i}", "title": f"Title {i}", "text": prose(characters - 300)}
        | {name: prose(60) for name in fields}
        for i in range(count)
    ]


def rationale():
    return " ".join(random.choices(_REASONS, k=4))


def quotes(text):
    return [text[start : start + 60] for start in random.choices(range(len(text)), k=3)]

"""A run's notes as its tags. Unlike artifacts, tags can be read wherever the run can."""

import json
from collections.abc import Mapping
from typing import Any, cast

from sanso.base.formats import FORMAT
from sanso.domain.runs import Notes
from sanso.store import format_1

EVALUATION_TAGS = {"mlflow.runType": "genai_evaluate"}
_PLAIN = ("format", "kind", "sample", "source_run", "frozen", "requests")
"""Stored as they are, so that MLflow can search them. The others are JSON."""
_PIECE = 4000  # MLflow silently cuts a longer tag


def note_tags(notes: Notes) -> dict[str, str]:
    tags = {"sanso.format": str(FORMAT)}
    for name, value in notes.items():
        text = str(value) if name in _PLAIN else json.dumps(value, ensure_ascii=False)
        if len(text) > _PIECE:
            pieces = [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]
            tags |= {f"sanso.{name}.{index:03}": piece for index, piece in enumerate(pieces)}
            text = f"pieces:{len(pieces)}"
        tags[f"sanso.{name}"] = text
    if notes.get("kind") == "evaluation":
        tags |= EVALUATION_TAGS
    return tags


def read_notes(tags: Mapping[str, str]) -> tuple[Notes, tuple[str, ...]]:
    """The notes, and the tags that cannot be read. Those must not keep any run from being listed."""
    notes: dict[str, Any] = {}
    damaged = []
    for name in Notes.__annotations__:
        if (tag := f"sanso.{name}") not in tags:
            continue
        try:
            notes[name] = tags[tag] if name in _PLAIN else json.loads(_whole(tags, tag))
            if name in ("judge", "generation"):
                notes[name] = format_1.with_identity(notes[name])
        except (ValueError, LookupError, TypeError):
            damaged.append(tag)
    return cast(Notes, notes), tuple(damaged)


def _whole(tags: Mapping[str, str], tag: str) -> str:
    if not tags[tag].startswith("pieces:"):
        return tags[tag]
    return "".join(tags[f"{tag}.{index:03}"] for index in range(int(tags[tag].removeprefix("pieces:"))))

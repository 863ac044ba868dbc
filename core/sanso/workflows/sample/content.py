"""The sample as it ships: model-written works, rubric edits, and recorded replies to the judge prompts."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.domain.rubric import Rubric, preset
from sanso.domain.rubric.edits import set_value
from sanso.domain.works import Work, default_inputs
from sanso.judging.plan import Plan
from sanso.llm.request import Reply

LANGUAGES = ("en", "ja")
RECORDED_MODEL = "Claude"


@dataclass(frozen=True)
class Edit:
    name: str
    rubric: Rubric
    versions: list[int]
    replay: bool


class Sample:
    def __init__(self, language: str) -> None:
        self.language = language
        self.folder = Path(__file__).parent / language
        self.rubric = preset(f"first-episode-{language}")
        content = self._read("works.yaml")
        self.prompts: list[str] = content["prompts"]
        self.versions = {
            index + 1: [
                Work(p["id"], p["texts"][index], p["inputs"], p["title"]) for p in content["premises"]
            ]
            for index in range(len(self.prompts))
        }
        self.references = [
            Work(r["id"], r["text"], {name: r[name] for name in self.rubric.context}, r["title"], True)
            for r in content["references"]
        ]
        self.guards: dict[str, str] = {r["id"]: r["never"] for r in content["references"]}
        """The misjudgement that each reference is there to catch."""
        self.edits = [self._edit(edit) for edit in self._read("edits.yaml")]

    @property
    def replies_file(self) -> Path:
        return self.folder / "replies.jsonl"

    def replies(self) -> dict[str, Reply]:
        """By request key, so a reply is only ever used for the very prompt that it answered."""
        with self.replies_file.open(encoding="utf-8") as lines:
            return {row["key"]: Reply(row["reply"]) for row in map(json.loads, lines)}

    def evaluations(self, version: int) -> list[Edit | None]:
        """What is recorded for a prompt version: the preset (None), then each edit of it."""
        return [None, *(edit for edit in self.edits if version in edit.versions)]

    def plan(self, edit: Edit | None, works: list[Work]) -> Plan:
        judge = Judge(edit.rubric if edit else self.rubric, RECORDED_MODEL, default_inputs(works))
        return Plan(judge, works, ModelIdentity("recorded"))

    def _edit(self, edit: dict[str, Any]) -> Edit:
        rubric = self.rubric
        for change in edit["set"]:
            rubric = set_value(rubric, tuple(change["place"]), change["text"])
        return Edit(edit["name"], rubric, edit["versions"], edit.get("replay", False))

    def _read(self, name: str) -> Any:
        return yaml.safe_load((self.folder / name).read_text(encoding="utf-8"))

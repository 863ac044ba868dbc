"""Frozen judges in MLflow's prompt registry. Only a name's first version counts, so none can be edited."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from sanso.base.errors import SansoError
from sanso.base.formats import FORMAT, require_readable
from sanso.base.i18n import _
from sanso.domain.frozen import FrozenJudge
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from sanso.store import format_1, registry
from sanso.store.connection import NotFound, Store

KIND = "judge"
_DATASET_KIND = "judge-inputs"


def save_frozen(
    store: Store,
    name: str,
    judge: Judge,
    works: Sequence[Work],
    baseline: str | None,
    calibration: Mapping[str, Any] | None,
) -> FrozenJudge:
    registry.require_name(name)
    if registry.list_versions(store, name):
        raise SansoError(
            _("The name {name} is taken, and a frozen judge is never replaced. Choose another.", name=name)
        )
    rows = [
        {
            "id": work.id,
            "title": work.title,
            "trace": work.trace_id,
            "reference": work.reference,
            "inputs": dict(work.inputs),
            "context": dict(work.corrections),
            "kinds": dict(work.kinds),
        }
        for work in works
    ]
    # A dataset can be larger than one version holds.
    text, size = json.dumps(rows, ensure_ascii=False), registry.LONGEST_TEXT
    pieces = [
        registry.save_version(store, _dataset_name(name), text[start : start + size], kind=_DATASET_KIND)
        for start in range(0, len(text), size)
    ]
    data = {
        "format": FORMAT,
        "model": judge.model,
        "identity": asdict(judge.identity or ModelIdentity(judge.model)),
        "parameters": dict(judge.parameters),
        "inputs": judge.inputs,
        "dataset": [piece.number for piece in pieces],
        "baseline": baseline,
        "calibration": calibration,
        "rubric": judge.rubric.to_data(),
    }
    saved = registry.save_version(store, name, json.dumps(data, ensure_ascii=False, indent=1), kind=KIND)
    return load_frozen(store, str(saved))  # refuses if someone else took the name meanwhile


def frozen_names(store: Store) -> list[str]:
    return registry.list_names(store, KIND)


def is_frozen(store: Store, reference: str) -> bool:
    versions = registry.list_versions(store, reference.partition("@")[0])
    return bool(versions) and versions[-1].tags.get(registry.KIND_TAG) == KIND


def load_frozen(store: Store, reference: str) -> FrozenJudge:
    """`NAME`, `NAME@1` or `NAME@latest`."""
    name, _at, number = reference.partition("@")
    versions = registry.list_versions(store, name)
    first = versions[-1] if versions else None
    original = first and first.number == 1 and first.tags.get(registry.KIND_TAG) == KIND
    if not (first and original and number in ("", "1", "latest")):
        raise NotFound(_("There is no frozen judge named {name}.", name=reference))
    pieces = {piece.number: piece.text for piece in registry.list_versions(store, _dataset_name(name))}
    try:
        data = format_1.with_identity(json.loads(first.text))
        require_readable(data["format"], name)
        rows = json.loads("".join(pieces[number] for number in data["dataset"]))
    except (ValueError, LookupError, TypeError):
        raise SansoError(_("Part of the frozen judge {name} was deleted in MLflow.", name=name)) from None
    judge = Judge(
        rubric=Rubric.from_data(data["rubric"]),
        model=data["model"],
        inputs=tuple(data["inputs"]),
        parameters=data["parameters"],
        identity=ModelIdentity(**data["identity"]),
        frozen_as=name,
    )
    works = [
        Work(
            id=row["id"],
            text="",
            inputs=row["inputs"],
            title=row["title"],
            reference=row["reference"],
            trace_id=row["trace"],
            # In format 1, an empty value left the work's own in force.
            corrections={key: value for key, value in row["context"].items() if value or data["format"] > 1},
            kinds=row.get("kinds", {}),
        )
        for row in rows
    ]
    return FrozenJudge(
        judge, works, data["baseline"], data["calibration"], first.saved, knows_evidence=data["format"] > 1
    )


def _dataset_name(name: str) -> str:
    return f"{name}.inputs"

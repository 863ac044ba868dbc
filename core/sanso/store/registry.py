"""Versioned text in MLflow's prompt registry: saved rubrics, and generation prompts."""

import json
import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.prompts import Template, Version
from sanso.domain.rubric import Rubric, from_yaml, to_yaml
from sanso.store.connection import NotFound, Store, pages, reads, writes

KIND_TAG = "sanso.kind"
_NAME = re.compile(r"[A-Za-z0-9_.-]{1,200}")
LONGEST_TEXT = 100_000


@reads
def list_names(store: Store, kind: str) -> list[str]:
    """Newest first. The kind "" is the user's own prompts."""
    found = pages(
        store.client.search_prompts, filter_string=f"tags.`{KIND_TAG}` = '{kind}'" if kind else None
    )
    prompts = [prompt for page in found for prompt in page if kind or KIND_TAG not in prompt.tags]
    return [prompt.name for prompt in sorted(prompts, key=lambda prompt: -(prompt.creation_timestamp or 0))]


@reads
def list_versions(store: Store, name: str) -> list[Version]:
    """Newest first. Empty if nothing has this name."""
    if not _NAME.fullmatch(name) or store.client.get_prompt(name) is None:
        return []
    found = [
        Version(
            name,
            int(version.version),
            version.template if isinstance(version.template, str) else json.dumps(version.template),
            version.commit_message or "",
            datetime.fromtimestamp(version.creation_timestamp / 1000, UTC),
            version.tags,
            not isinstance(version.template, str),
            {key: value for key in ("model_config", "response_format") if (value := getattr(version, key))},
        )
        for page in pages(store.client.search_prompt_versions, name)
        for version in page
    ]
    return sorted(found, key=lambda version: -version.number)


def get_version(store: Store, reference: str) -> Version:
    """`NAME@NUMBER`, or `NAME@latest`."""
    name, _at, number = reference.partition("@")
    for version in list_versions(store, name):
        if number in ("latest", str(version.number)):
            return version
    raise NotFound(
        _("MLflow at {address} has nothing saved as {name}.", address=store.address, name=reference)
    )


def require_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise SansoError(_("MLflow allows only a–z, A–Z, digits, and . _ - in this name."))


@writes
def save_version(
    store: Store,
    name: str,
    template: Template,
    message: str = "",
    kind: str = "",
    settings: Mapping[str, Any] | None = None,
) -> Version:
    """Add a version, unless the latest already says the same. Nothing is ever overwritten."""
    text = template if isinstance(template, str) else json.dumps(template)
    require_name(name)
    if len(text) > LONGEST_TEXT:
        raise SansoError(_("MLflow can save at most {limit:,} characters in a version.", limit=LONGEST_TEXT))
    latest = next(iter(list_versions(store, name)), None)
    if latest and latest.tags.get(KIND_TAG, "") != kind:
        raise SansoError(_("Something else in MLflow is named {name}. Choose another name.", name=name))
    is_new_note = kind == "rubric" and latest is not None and message not in ("", latest.message)
    if latest and latest.text == text and not is_new_note:
        return latest
    tags = {KIND_TAG: kind} if kind else {}
    saved = store.client.register_prompt(name, template, message or None, tags, **(settings or {}))
    return get_version(store, f"{name}@{saved.version}")


def save_rubric(store: Store, rubric: Rubric, message: str = "") -> Version:
    return save_version(store, rubric.name, to_yaml(rubric), message, "rubric")


def saved_rubrics(store: Store) -> list[Version]:
    return [version for name in list_names(store, "rubric") for version in list_versions(store, name)]


def load_rubric(store: Store, reference: str) -> Rubric:
    version = get_version(store, reference)
    if version.tags.get(KIND_TAG) != "rubric":
        raise SansoError(_("{name} is not a rubric.", name=reference))
    return from_yaml(version.text)

"""Generation prompts: finding, reading, saving, and stating a length limit."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from sanso.base.errors import SansoError
from sanso.base.i18n import _, speaking
from sanso.domain.prompts import Template, Version
from sanso.domain.works import Work, as_text, is_japanese
from sanso.files.text import read_text
from sanso.store import Store, registry

_LENGTH = re.compile(r"(\d+(?:[,，]\d{3})*|\{\{\s*(\w+)\s*\}\})(?=[\s-]*(?:char|文?字))")
_LEAST_LIMIT = 50
"""Fewer "characters" than this are more likely a cast."""


def prompt_names(store: Store) -> list[str]:
    return registry.list_names(store, "")


def versions_of(store: Store, name: str) -> list[Version]:
    """Newest first."""
    return registry.list_versions(store, name)


def generation_prompt(store: Store, reference: str) -> Version:
    version = registry.get_version(store, reference)
    if registry.KIND_TAG in version.tags:
        raise SansoError(_("{name} is not a generation prompt.", name=reference))
    return version


def require_text(template: Template) -> None:
    texts = [template] if isinstance(template, str) else [as_text(turn["content"]) for turn in template]
    if not any(map(str.strip, texts)):
        raise SansoError(_("The prompt is empty."))


def save_prompt(store: Store, start: Version | str, template: Template, message: str = "") -> Version:
    """`start` is the version that was edited, or a first prompt's name. An unchanged one stays as it is."""
    require_text(template)
    if isinstance(start, str):
        return registry.save_version(store, start, template, message)
    if template == start.template:
        return start
    return registry.save_version(store, start.name, template, message, settings=start.settings)


def read_template(path: Path) -> Template:
    """A text file, or a .json file with a chat prompt's messages."""
    text = read_text(path)
    if path.suffix.lower() != ".json":
        return text.removesuffix("\n")  # editors add one
    with suppress(ValueError, TypeError, LookupError):
        return [{"role": str(turn["role"]), "content": as_text(turn["content"])} for turn in json.loads(text)]
    raise SansoError(_("{name} is not a list of messages with a role and a content.", name=path.name))


def stated_limit(template: Template, likely: Sequence[int | None], briefs: Sequence[Work]) -> int | None:
    """The number of characters that a prompt asks for: the first `likely` one that it has, or its largest."""
    numbers = [number for found in _LENGTH.finditer(as_text(template)) if (number := _number(found, briefs))]
    largest = max((number for number in numbers if number >= _LEAST_LIMIT), default=None)
    return next((limit for limit in likely if limit in numbers), largest)


def with_limit(template: Template, old: int | None, new: int, briefs: Sequence[Work]) -> Template:
    """With the new limit wherever it states one, or else in a sentence at the end."""
    stated = stated_limit(template, [old, new], briefs)

    def restated(found: re.Match[str]) -> str:
        if _number(found, briefs) != stated:
            return found[0]
        return str(new) if found[0].isdecimal() else f"{new:,}"

    if stated:
        return _changed(template, lambda text: _LENGTH.sub(restated, text))
    with speaking("ja" if is_japanese(as_text(template)) else "en"):
        sentence = _("Write up to {limit:,} characters.", limit=new)
    if isinstance(template, str):
        return f"{template}\n\n{sentence}"
    return [*template[:-1], template[-1] | {"content": f"{as_text(template[-1]['content'])}\n\n{sentence}"}]


def _number(found: re.Match[str], briefs: Sequence[Work]) -> int | None:
    """A variable counts if every work gives it the same number."""
    written = [as_text(brief.inputs.get(found[2])) for brief in briefs] if found[2] else [found[1]]
    first, *others = {re.sub("[,，]", "", text) for text in written}
    return int(first) if first.isdecimal() and not others else None


def _changed(template: Template, change: Callable[[str], str]) -> Template:
    if isinstance(template, str):
        return change(template)
    return [
        turn | {"content": change(turn["content"])} if isinstance(turn["content"], str) else turn
        for turn in template
    ]

"""Rubrics as YAML, and the presets that ship in that form."""

from functools import cache
from pathlib import Path
from typing import Any

import yaml

from sanso.base.errors import SansoError
from sanso.base.formats import FORMAT, require_readable
from sanso.base.i18n import _
from sanso.domain.rubric.model import Rubric
from sanso.domain.rubric.parts import LAYERS

MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 50
_PRESETS = Path(__file__).parent / "presets"


class _Loader(yaml.BaseLoader):
    """Reads every scalar as text, so that `no:` and `1:` stay names, and refuses a repeated key."""

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self._size = self._depth = 0
        self._sizes: dict[yaml.Node, int] = {}

    def compose_node(self, parent: Any, index: Any) -> yaml.Node:
        """Counts an alias at the size of what it repeats: a few nested ones could fill the memory."""
        self._depth += 1
        if self._depth > MAX_DEPTH:
            problem = _("it is nested more than {limit} levels deep", limit=MAX_DEPTH)
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        before, node = self._size, super().compose_node(parent, index)
        self._depth -= 1
        self._size += self._sizes.get(node, 1 + len(node.value))
        self._sizes[node] = self._size - before
        _require_small(self._size)
        return node

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        seen = set()
        for key, _value in node.value:
            name = str(key.value).strip()
            if name in seen:
                problem = _("the key {name} is repeated", name=name)
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(name)
            if isinstance(key, yaml.ScalarNode):
                key.style = "'"  # so that `null:` is a name too
        return super().construct_mapping(node, deep)

    def construct_scalar(self, node: Any) -> Any:
        return "" if node.style is None and node.value in ("null", "~") else super().construct_scalar(node)


class _Dumper(yaml.SafeDumper):
    """Writes paragraphs as blocks, the way people write them."""


def _represent_text(dumper: yaml.SafeDumper, text: str) -> yaml.ScalarNode:
    # YAML takes these three for line breaks, and only double quotes keep them as they are.
    style = '"' if set(text) & set("\x85\u2028\u2029") else "|" if "\n" in text else None
    return dumper.represent_scalar("tag:yaml.org,2002:str", text, style=style)


_Dumper.add_representer(str, _represent_text)


def _require_small(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise SansoError(_("A rubric can have at most {limit:,} characters.", limit=MAX_CHARACTERS))


def from_yaml(text: str) -> Rubric:
    _require_small(len(text))
    try:
        data = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SansoError(_("Bad YAML at line {line}: {cause}.", line=line, cause=error.problem)) from None
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:
        raise SansoError(_("Bad YAML: {cause}.", cause=error)) from None
    if not isinstance(data, dict):
        raise SansoError(_("This is not a rubric. A rubric is YAML with keys such as name and quality."))
    require_readable(data.pop("format", None), _("This rubric"))
    return Rubric.from_data(data)


def to_yaml(rubric: Rubric) -> str:
    data: dict[str, Any] = {"format": FORMAT} | rubric.to_data()
    for layer in LAYERS:
        criteria = data.get(layer, {}).get("criteria", {})
        criteria.update({name: c["text"] for name, c in criteria.items() if c.keys() == {"text"}})
    return dump(data)


def dump(data: Any) -> str:
    return yaml.dump(data, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=1_000_000)


def preset_names() -> list[str]:
    return sorted(path.stem for path in _PRESETS.glob("*.yaml"))


@cache
def preset(name: str) -> Rubric:
    return from_yaml((_PRESETS / f"{name}.yaml").read_text(encoding="utf-8"))

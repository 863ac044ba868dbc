"""The fields that a user picked in traces of a shape that Sanso does not know."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sanso.domain.works import HIDDEN_BY_DEFAULT, as_text, loose
from sanso.store.messages import are_messages, is_message
from sanso.store.replies import text_of
from sanso.store.shapes import readable
from sanso.store.streams import joined

Path = Sequence[Any]
"""The keys that lead to a value in `{"inputs": …, "outputs": …}`."""
_DEEPEST = 8


def leaves(recorded: Any, path: tuple[str | int, ...] = ()) -> Iterator[tuple[tuple[str | int, ...], str]]:
    """Each value that a user could pick as a field, with its path."""
    if isinstance(recorded, dict) and len(path) < _DEEPEST:
        for key, value in recorded.items():
            yield from leaves(value, (*path, key))
    elif isinstance(recorded, list) and len(path) < _DEEPEST and not are_messages(recorded):
        for index, value in enumerate(recorded[:3]):
            yield from leaves(value, (*path, index))
    elif recorded is not None:
        yield path, as_text(readable(recorded, []))


def value_at(recorded: Any, path: Path) -> Any:
    return readable(_raw(recorded, path), [])


def picked_text(recorded: dict[str, Any], path: Path, streamed: bool) -> str | None:
    """A pick of one chunk, or of one part of a message, means the whole: the first part may be a thought."""
    outputs = recorded["outputs"]
    if path[0] == "outputs" and isinstance(outputs, list) and len(path) > 1:
        if joined(outputs, streamed) is not None:
            return text_of(outputs, streamed=streamed)
        if streamed:
            return text_of([_raw(chunk, path[2:]) for chunk in outputs], streamed=True)
    if len(path) > 3 and path[-1] in ("text", "content") and is_message(message := _raw(recorded, path[:-3])):
        return text_of(message)
    value = value_at(recorded, path)
    return None if value is None else text_of(as_text(value))


def picked_inputs(recorded: dict[str, Any], paths: Sequence[Path]) -> dict[str, Any]:
    return {_name(path, paths): value_at(recorded, path) for path in paths}


def picked_settings(paths: Sequence[Path], settings: Collection[str]) -> list[str]:
    """Those taken from inside a field that judges do not see, such as the text of a system prompt."""

    def is_hidden(step: Any) -> bool:
        return step in settings or loose(str(step)) in HIDDEN_BY_DEFAULT

    return [_name(path, paths) for path in paths if any(map(is_hidden, path))]


def _raw(recorded: Any, path: Path) -> Any:
    for step in path:
        try:
            recorded = recorded[step] if isinstance(recorded, dict | list) else None
        except (LookupError, TypeError):
            return None
    return recorded


def _name(path: Path, picked: Sequence[Path]) -> str:
    """Its own key if that is unambiguous, so that a nested context field is still recognised."""
    if isinstance(path[-1], str) and sum(other[-1] == path[-1] for other in picked) == 1:
        return path[-1]
    return ".".join(map(str, path)).removeprefix("inputs.")

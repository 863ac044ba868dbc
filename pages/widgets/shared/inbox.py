"""The server's half of `actions`: which of a tab's actions are still to be applied, and with what."""

import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, TypedDict

KEPT_DRAWINGS = 8
"""How many redraws the browser may be behind."""


class Action(TypedDict):
    tab: str
    number: int
    """Counts up from 1 in each tab."""
    token: str
    """Stands for the control, and the state that it was drawn on."""
    value: Any
    seen: int
    """The last action whose result the user had on the screen."""
    again: bool
    """The second click of a double click, wherever that landed."""


class Handler(NamedTuple):
    do: Callable[[Any], object]
    counts: bool = False
    """Whether doing it twice in a row means twice, as with Undo."""


class Inbox:
    def __init__(self) -> None:
        self.tab = uuid.uuid4().hex
        self.applied = 0
        self.refused: deque[int] = deque(maxlen=20)
        """The latest actions that failed."""
        self._last: Action | None = None
        self._drawings: deque[dict[str, Handler]] = deque([{}], maxlen=KEPT_DRAWINGS)

    def offer(self, token: str, handler: Handler) -> None:
        self._drawings[0][token] = handler

    def end_drawing(self) -> None:
        self._drawings.appendleft({})

    def take(self, sent: Iterable[Action]) -> Iterator[tuple[Handler | None, Any]]:
        """Each new action once, in order. The handler is None if its control is long gone."""
        for action in sent:
            if action["tab"] != self.tab or action["number"] <= self.applied:
                continue
            self.applied, token = action["number"], action["token"]
            handler = next((drawing[token] for drawing in self._drawings if token in drawing), None)
            if self._last and _repeats(action, self._last, counts=bool(handler and handler.counts)):
                continue
            self._last = action
            yield handler, action["value"]


def _repeats(action: Action, last: Action, counts: bool) -> bool:
    if (action["token"], action["value"]) != (last["token"], last["value"]):
        return action["again"]
    return not counts and (action["again"] or action["seen"] < last["number"])

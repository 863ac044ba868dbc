"""What the user does is applied once, in order, whole, and to the state that was on the screen.

Streamlit alone promises none of this. It merges clicks that arrive during a run, drops a click when a timer
redraws the page, gives a click to the callback of the latest run, and stops a callback at any use of
`st.session_state` once the next click is in.

So `actions.js` numbers what the user does, and keeps sending it until the page confirms it. Each action
names a token, which stands for one control on one state, and the handler that was drawn with that token.
"""

import contextvars
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import add_script_run_ctx, get_script_run_ctx

from pages.widgets.shared import notices
from pages.widgets.shared.inbox import Action, Handler, Inbox
from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _

_outbox = st.components.v2.component(
    "sanso_actions", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"), isolate_styles=False
)
_applying = contextvars.ContextVar("applying", default=False)


@dataclass
class _Watched:
    seen: Any
    do: Callable[[Any], object]


@dataclass
class _Tab:
    inbox: Inbox = field(default_factory=Inbox)
    watched: dict[str, _Watched] = field(default_factory=dict)
    queued: list[Callable[[], object]] = field(default_factory=list)
    submitted: set[str] = field(default_factory=set)
    turn: threading.Lock = field(default_factory=threading.Lock)
    """After Stop or a lost connection, Streamlit starts a redraw without waiting for the last one."""


def button(
    label: str, do: Callable[[], object], *, on: object = "", counts: bool = False, **options: Any
) -> None:
    """In place of `st.button`. `on` is what `do` acts on, as plain data, if that can change under the button.

    A double click is one click, unless each one `counts`.
    """
    token = offer(lambda _value: do(), options.pop("key", label), on, counts=counts)
    st.button(label, key=f"action-{token}", on_click=_if_unheard(do), **options)


def submit(label: str, do: Callable[[], object], *, on: object = "", **options: Any) -> None:
    """A button for the fields above it, in place of `st.form`. Enter presses it in a dialog or a `form`.

    `do` is called from the redraw after the click, so it may use what those fields returned.
    """
    tab = _tab()
    token: str = offer(lambda _value: tab.submitted.add(token), options.pop("key", label), on)
    options.setdefault("type", "primary")
    unheard = _if_unheard(lambda: tab.submitted.add(token))
    st.button(label, key=f"action-{token}-submit", on_click=unheard, **options)

    def once() -> None:
        if token in tab.submitted:  # an overlapping redraw may have had its turn first
            tab.submitted.remove(token)
            notices.clear()
            _attempt(do)

    if token in tab.submitted:
        whole(once)
        st.rerun()


def form(name: str, **options: Any) -> Any:
    """A container in which Enter presses the `submit` button."""
    return st.container(key=f"form-{name}", **options)


def offer(do: Callable[[Any], object], *state: object, counts: bool = False) -> str:
    """The token under which the browser can have `do` called with a value."""
    token = digest(*state)[:16]
    _tab().inbox.offer(token, Handler(do, counts))
    return token


def watch(key: str, seen: Any, do: Callable[[Any], object]) -> None:
    """Call `do` when the widget under `key` holds anything but `seen`."""
    _tab().watched[key] = _Watched(seen, do)


def queued(do: Callable[[], object]) -> Callable[[], None]:
    """A callback for the few widgets that report in no other way. It leaves `do` to `apply`."""
    waiting = _tab().queued
    return lambda: waiting.append(do)


def receipt() -> dict[str, Any]:
    """Tells a control that holds the user's input whether this redraw already answers it."""
    inbox = _tab().inbox
    return {"tab": inbox.tab, "applied": inbox.applied, "refused": list(inbox.refused)}


def applying() -> bool:
    return _applying.get()


def begin() -> None:
    """Before anything is drawn."""
    apply()
    _outbox(key="outbox", data=receipt(), on_sent_change=lambda: None)


def end() -> None:
    """After everything has been drawn."""
    tab = _tab()
    if tab.submitted:
        tab.submitted.clear()
        notices.warn(_too_late())
        st.rerun()
    tab.inbox.end_drawing()
    st.html(f'<span id="drawn" data-applied="{tab.inbox.applied}"></span>')


def apply() -> None:
    whole(_apply_all)


def _apply_all() -> None:
    tab = _tab()
    while tab.queued:
        _attempt(tab.queued.pop(0))
    for key, watched in list(tab.watched.items()):
        if key not in st.session_state:
            del tab.watched[key]
        elif st.session_state[key] != watched.seen:
            watched.seen = st.session_state[key]
            _attempt(watched.do, watched.seen)
    for handler, value in tab.inbox.take(_sent()):
        if handler is None:
            notices.warn(_too_late())
        if handler is None or not _attempt(handler.do, value):
            tab.inbox.refused.append(tab.inbox.applied)


def _sent() -> list[Action]:
    return (st.session_state.get("outbox") or {}).get("sent") or []


def _if_unheard(do: Callable[[], object]) -> Callable[[], None]:
    """A button can be on the screen before `actions.js` has loaded. Only Streamlit reports that click."""
    return queued(lambda: None if _sent() else do())


def _attempt(do: Callable[..., object], *values: Any) -> bool:
    try:
        do(*values)
    except SansoError as error:
        notices.warn(str(error))
        return False
    return True


def whole(work: Callable[[], None]) -> None:
    """Do all of `work`, whatever is clicked meanwhile. Streamlit interrupts only the script's own thread."""
    context = contextvars.copy_context()
    context.run(_applying.set, True)
    pool = ThreadPoolExecutor(1, initializer=add_script_run_ctx, initargs=(None, get_script_run_ctx()))
    with _tab().turn, pool:
        pool.submit(context.run, work).result()


def _too_late() -> str:
    return _("The page had changed, so that was not done. Try again.")


def _tab() -> _Tab:
    if "actions" not in st.session_state:
        st.session_state["actions"] = _Tab()
    tab: _Tab = st.session_state["actions"]
    return tab

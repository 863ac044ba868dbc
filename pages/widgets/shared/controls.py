"""Widgets that show a value kept elsewhere, paging, and dialogs that survive a rerun."""

import inspect
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, TypeVar

import streamlit as st

from pages.widgets.shared import actions, notices, state

T = TypeVar("T")


@dataclass
class _Shown:
    value: Any
    choices: object
    version: int = 0


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    on_change: Callable[[Any], object],
    /,
    **options: Any,
) -> None:
    """Draw a choice widget that always shows `value`, and reports the user's changes.

    If what `on_change` acts on can change under the widget, make that part of `key`.
    """
    choices, takes = list(options.get("options", ())), inspect.signature(widget).parameters
    if "index" in takes:
        options["index"] = choices.index(value) if value in choices else None
    else:
        options["default" if "default" in takes else "value"] = value
    key, changed = _keyed(key, value, list(map(options.get("format_func", str), choices)), on_change)
    actions.watch(key, widget(label, key=key, **options), changed)


def _keyed(
    key: str, value: Any, choices: object, on_change: Callable[[Any], object]
) -> tuple[str, Callable[[Any], None]]:
    """A new widget whenever the value was changed from elsewhere.

    The browser sends all that it holds with every click and timer, and an old value would pass for a change.
    """
    shown: _Shown = st.session_state.setdefault("bound", {}).setdefault(key, _Shown(value, choices))
    if (shown.value, shown.choices) != (value, choices):
        shown.value, shown.choices, shown.version = value, choices, shown.version + 1
    version = shown.version

    def changed(new: Any) -> None:
        if shown.version == version:
            shown.value = new
        on_change(new)

    return f"{key}-{version}", changed


def select(
    label: str,
    key: str,
    choices: Mapping[Any, str],
    value: Any,
    on_change: Callable[[Any], object],
    **options: Any,
) -> None:
    """A bound select box over `{value: label}`."""
    labels = distinct(choices)
    current = value if value in labels else None
    bound(
        st.selectbox, label, key, current, on_change, options=list(labels), format_func=labels.get, **options
    )


def distinct(choices: Mapping[T, str]) -> dict[T, str]:
    """Streamlit tells options apart by their labels, so a repeated label gets a number."""
    seen: Counter[str] = Counter()
    labels = {}
    for value, label in choices.items():
        seen[label] += 1
        labels[value] = label if seen[label] == 1 else f"{label} ({seen[label]})"
    return labels


def page_of(count: int, size: int, key: str) -> slice:
    """Draw a pager if `count` items need one, and give the current page."""
    pages = -(-count // size)
    # With room for fewer than five pages, as at its own width, it hides all but the first and the last.
    number = st.pagination(pages, key=f"{key}-page-of-{pages}", width=330) if pages > 1 else 1
    return slice((number - 1) * size, number * size)


def tabs(labels: Mapping[T, str], key: str, default: T | None = None) -> tuple[T, Any]:
    """Draw tabs, and give the open one with its container, so that only that one is computed."""
    names = {str(getattr(value, "__name__", value)): value for value in labels}
    usual = default if default is not None and default in labels else next(iter(labels))
    current = names.get(state.open_tab(key) or "", usual)
    name_of = {labels[value]: name for name, value in names.items()}
    widget, changed = _keyed(key, labels[current], name_of, lambda new: state.choose_tab(key, name_of[new]))
    shown = st.tabs(list(name_of), key=widget, on_change="rerun", default=labels[current])
    actions.watch(widget, labels[current], changed)
    return current, shown[list(labels).index(current)]


def opener(label: str, dialog: str, **options: Any) -> None:
    """A button that opens a dialog."""
    actions.button(label, partial(open_dialog, dialog), on=dialog, **options)


def open_dialog(name: str) -> None:
    st.session_state.update(dialog=name, openings=openings() + 1)


def openings() -> int:
    """Tells one opening of a dialog from the next."""
    return int(st.session_state.get("openings", 0))


def close_dialog() -> None:
    """Close the dialog from inside it, and redraw the page."""
    st.session_state["dialog"] = None
    if not actions.applying():
        st.rerun()


def dialog(
    name: str,
    title: str,
    body: Callable[[], None],
    width: Literal["small", "medium", "large"] = "medium",
    on_close: Callable[[], None] | None = None,
) -> None:
    """Draw the dialog if it is the open one. It stays open while a job redraws the page."""
    if st.session_state.get("dialog") != name:
        return
    st.session_state["dialog-drawn"] = True

    def dismissed() -> None:
        st.session_state["dialog"] = None
        if on_close:
            on_close()

    @st.dialog(notices.md(title), width=width, on_dismiss=actions.queued(dismissed))
    def content() -> None:
        actions.apply()  # a change inside a dialog runs only this function
        if st.session_state.get("dialog") != name:
            st.rerun()
        with st.container(key="notices-in-dialog"):
            notices.draw()
        with notices.errors_shown():
            body()

    content()

"""Widgets that show a value kept elsewhere, paging, and dialogs that survive a rerun."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar

import streamlit as st

from pages.widgets.shared import notices

T = TypeVar("T")


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    on_change: Callable[[Any], object],
    /,
    **options: Any,
) -> None:
    """Draw a choice widget that always shows `value`, and reports the user's changes."""
    # On every run: a browser that missed the one run that set it would report a default as a change.
    st.session_state[key] = value
    widget(label, key=key, on_change=notices.guarded(lambda: on_change(st.session_state[key])), **options)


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
    number = st.pagination(pages, key=f"{key}-page-of-{pages}") if pages > 1 else 1
    return slice((number - 1) * size, number * size)


def tabs(labels: Mapping[T, str], key: str, default: T | None = None) -> tuple[T, Any]:
    """Draw tabs, and give the open one with its container, so that only that one is computed."""
    shown = st.tabs(
        list(labels.values()), key=key, on_change="rerun", default=labels.get(default) if default else None
    )
    pairs: Sequence[tuple[T, Any]] = list(zip(labels, shown, strict=True))
    return next((pair for pair in pairs if pair[1].open), pairs[0])


def open_dialog(name: str) -> None:
    st.session_state["dialog"] = name


def close_dialog() -> None:
    """Close the dialog from inside it, and redraw the page."""
    st.session_state["dialog"] = None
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

    @st.dialog(notices.md(title), width=width, on_dismiss=dismissed)
    def content() -> None:
        with st.container(key="notices-in-dialog"):
            notices.draw()
        with notices.errors_shown():
            body()

    content()

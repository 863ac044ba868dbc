"""Showing HTML, charts and users' text."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import streamlit as st
from markupsafe import Markup

from pages.widgets.shared import actions

Picked = Callable[[dict[str, str]], None]

_view = st.components.v2.component(
    "sanso_view", js=Path(__file__).with_suffix(".js").read_text(encoding="utf-8"), isolate_styles=False
)


def html(
    markup: Markup, key: str, on_pick: Picked | None = None, reveal: str = "", counts: bool = False
) -> None:
    """`on_pick` gets the choice of a clicked `pick` button. `reveal` is a selector to scroll to.

    A double click is one click, unless each one `counts`.
    """
    token = actions.offer(on_pick or (lambda _choice: None), key, str(markup), counts=counts)
    _view(key=key, data={"html": str(markup), "token": token, "reveal": reveal})


def chart(figure: Any, key: str, on_pick: Picked | None = None) -> None:
    """`on_pick` gets `{"work": …}` for a clicked bar."""
    # Plotly keeps a selection, and a second click on it would only clear it. A new key starts afresh.
    clicks = st.session_state.get(f"{key}-clicks", 0)
    widget = f"{key}-{clicks}"

    def picked() -> None:
        st.session_state[f"{key}-clicks"] = clicks + 1
        points = st.session_state[widget]["selection"]["points"]
        if on_pick and points and "customdata" in points[0]:
            on_pick({"work": points[0]["customdata"]})

    image = {"filename": key, "scale": 2, "setBackground": "opaque"}
    config = {"modeBarButtons": [["toImage"]], "displaylogo": False, "toImageButtonOptions": image}
    select: Any = actions.queued(picked) if on_pick else "ignore"
    st.plotly_chart(figure, key=widget, on_select=select, selection_mode="points", config=config)


def zone() -> tzinfo:
    """The browser's. Today's offset alone would be an hour off across daylight saving."""
    try:
        return ZoneInfo(st.context.timezone or "")
    except (ZoneInfoNotFoundError, ValueError, OSError):
        return timezone(-timedelta(minutes=st.context.timezone_offset or 0))


def local_time(moment: datetime | float) -> str:
    moment = moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment, UTC)
    return moment.astimezone(zone()).strftime("%Y-%m-%d %H:%M")

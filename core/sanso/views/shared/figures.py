"""What every figure shares."""

import html
import textwrap
from typing import Any

import plotly.graph_objects as go

from sanso.domain.scale import Labels, Scale
from sanso.domain.works import is_japanese

ROW_HEIGHT = 27


def plain(text: str) -> str:
    """Plotly renders some HTML in labels. This keeps a user's text as text."""
    return html.escape(text, quote=False)


def wrapped(text: str, width: int = 38) -> str:
    """An axis label of at most two lines. Japanese characters are about twice as wide."""
    lines = textwrap.wrap(text, width // 2 if is_japanese(text) else width)
    if len(lines) > 2:
        lines = [lines[0], lines[1] + "…"]
    return "<br>".join(map(plain, lines))


def score_axis(scale: Scale) -> dict[str, Any]:
    """An axis for scores or their means, with a tick on each point unless there are many."""
    margin = scale.span / 20
    axis = {"range": [scale.low - margin, scale.high + margin], "fixedrange": True, "zeroline": False}
    if isinstance(scale, Labels):
        return axis | {"tickvals": scale.points, "ticktext": [wrapped(label, 16) for label in scale.labels]}
    return axis | {"tickvals": scale.points} if len(scale.points) <= 11 else axis


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> go.Figure:
    shared = {
        "height": height,
        "margin": {"l": 0, "r": 0, "t": 30, "b": 0},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom", "traceorder": "normal"},
        # A saved image cannot use the page's web font, and would cut labels that were measured in it.
        "font": {"family": "Arial, sans-serif"},
        "dragmode": False,
    }
    return go.Figure(traces, shared | layout)

"""Per-work score distributions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from sanso.base.i18n import _
from sanso.domain import layers
from sanso.domain.results import Results
from sanso.domain.verdicts import SCALE
from sanso.domain.works import Work
from sanso.views.shared import palette
from sanso.views.shared.figures import ROW_HEIGHT, figure, plain, wrapped


def quality_bars(results: Results, works: Sequence[Work], before: Results | None = None) -> go.Figure:
    """One row per work: how its scores fall over 1–5, and its mean (from `before`, if that differs)."""
    rows = results.quality.loc[[work.key for work in works]]
    means = []
    for key, row in rows.iterrows():
        old = before.quality.loc[str(key)] if before else row
        moved = (
            old["scored"] == old["expected"]
            and row["scored"] == row["expected"]
            and old["mean"] != row["mean"]
        )
        means.append((f"{layers.mean_text(old)} → " if moved else "") + f"<b>{layers.mean_text(row)}</b>")
    return _bars(rows, *_work_axis(works), palette.QUALITY, len(results.rubric.names("quality")), means)


def diagnostic_bars(results: Results, works: Sequence[Work]) -> go.Figure:
    rows = layers.distribution(results.grids["diagnostic"].loc[[work.key for work in works]])
    return _bars(rows, *_work_axis(works), palette.DIAGNOSTIC, len(results.rubric.names("diagnostic")))


def trait_bars(results: Results) -> go.Figure:
    """One row per trait: how many of the run's works have each level of it."""
    rows = layers.distribution(results.grids["diagnostic"].loc[results.counted].T)
    labels = [results.rubric.label(name) for name in rows.index]
    return _bars(rows, labels, list(range(len(rows))), palette.DIAGNOSTIC, len(results.counted))


def mean_histogram(series: Mapping[str, Results]) -> go.Figure:
    """How the works' quality means are spread, for runs with too many works to give each a row."""
    edges = np.arange(0.875, 5.2, 0.25)
    colours = [palette.MUTED] * (len(series) - 1) + [palette.ACCENT]
    traces = []
    for (name, results), colour in zip(series.items(), colours, strict=True):
        means = results.quality.loc[results.counted, "mean"].dropna()
        traces.append({
            "type": "bar",
            "name": f"{plain(name)} (n = {len(means):,})",
            "x": edges[:-1] + 0.125,
            "y": np.histogram(means, edges)[0],
            "marker": {"color": colour},
            "hovertemplate": "%{x}: %{y}<extra></extra>",
        })  # fmt: skip
    return figure(
        traces,
        220,
        showlegend=True,
        xaxis={"title": _("Quality mean"), "range": [0.8, 5.2], "dtick": 0.5, "fixedrange": True},
        yaxis={"title": _("Works"), "fixedrange": True},
    )


def score_bars(point: int, colours: Mapping[int, tuple[str, str]], counts: Iterable[int]) -> dict[str, Any]:
    """How one point of the scale looks in rows of stacked bars."""
    return {
        "type": "bar",
        "orientation": "h",
        "name": str(point),
        "width": 0.76,
        "text": [f"{point}×{count:,}" if count else "" for count in counts],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": colours[point][1], "size": 12},
        "marker": {"color": colours[point][0]},
        "unselected": {"marker": {"opacity": 1}},
    }


def _work_axis(works: Sequence[Work]) -> tuple[list[str], list[float]]:
    """Labels and positions, with a gap above the references."""
    gap = 0.4 if any(not work.reference for work in works) else 0
    labels = [("◆ " if work.reference else "") + work.label for work in works]
    return labels, [index + gap * work.reference for index, work in enumerate(works)]


def _bars(
    rows: Any,
    labels: Sequence[str],
    positions: Sequence[float],
    colours: Mapping[int, tuple[str, str]],
    total: int,
    right_labels: Sequence[str] = (),
) -> go.Figure:
    traces = [
        score_bars(point, colours, rows[column])
        | {
            "x": rows[column].tolist(),
            "y": list(positions),
            "customdata": list(rows.index),
            "hovertext": list(map(plain, labels)),
            "hovertemplate": "%{hovertext}<br>%{text}<extra></extra>",
        }
        for column, point in zip(layers.POINTS, SCALE, strict=True)
    ]
    ticks = list(map(wrapped, labels))
    span = [max(positions, default=0) + 0.5, -0.5]
    axis = {
        "tickvals": list(positions),
        "range": span,
        "fixedrange": True,
        "showgrid": False,
        "zeroline": False,
        "automargin": True,
    }
    layout = {"yaxis": axis | {"ticktext": ticks, "tickfont": {"size": 13}}}
    if right_labels:
        # An axis is only drawn if a trace uses it.
        traces.append(
            {
                "type": "bar",
                "orientation": "h",
                "x": [0],
                "y": [0],
                "yaxis": "y2",
                "showlegend": False,
                "hoverinfo": "skip",
            }
        )
        layout["yaxis2"] = axis | {
            "ticktext": right_labels,
            "overlaying": "y",
            "side": "right",
            "tickmode": "array",
            "tickfont": {"size": 14},
        }
    row_height = ROW_HEIGHT + 8 * any("<br>" in tick for tick in ticks)
    return figure(
        traces,
        40 + round((span[0] + 0.5) * row_height),
        barmode="stack",
        xaxis={"range": [0, max(total, 1)], "visible": False, "fixedrange": True},
        **layout,
    )

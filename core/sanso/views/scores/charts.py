"""Per-work score distributions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from sanso.base.i18n import _
from sanso.domain import layers
from sanso.domain.results import Results
from sanso.domain.rubric import Layer
from sanso.domain.scale import SHADES, Scale
from sanso.domain.works import Work
from sanso.views.shared import palette
from sanso.views.shared.figures import ROW_HEIGHT, figure, plain, score_axis, wrapped


def quality_bars(results: Results, works: Sequence[Work], before: Results | None = None) -> go.Figure:
    """One row per work: how its scores fall on `quality_scale`, and its mean (from `before`, if other)."""
    if before and before.quality_scale != results.quality_scale:
        before = None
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
    total = results.quality_grid.shape[1]
    return _bars(rows, *_work_axis(works), "quality", results.quality_scale, total, means)


def diagnostic_bars(results: Results, works: Sequence[Work], scale: Scale) -> go.Figure:
    """One row per work: how its traits on this scale fall."""
    names = results.rubric.by_scale("diagnostic")[scale]
    rows = layers.distribution(results.grids["diagnostic"].loc[[work.key for work in works], names], scale)
    return _bars(rows, *_work_axis(works), "diagnostic", scale, len(names))


def mean_histogram(series: Mapping[str, Results]) -> go.Figure:
    """How the works' quality means are spread, for runs with too many works to give each a row.

    A series whose means are on another scale than the last one's is left out.
    """
    scale = list(series.values())[-1].quality_scale
    series = {name: results for name, results in series.items() if results.quality_scale == scale}
    steps = len(scale.points) - 1
    # About sixteen bars, with one centred on each point.
    bars = steps * round(16 / steps) if steps <= 20 else 20
    middles = np.linspace(scale.low, scale.high, bars + 1)
    colours = [palette.MUTED] * (len(series) - 1) + [palette.ACCENT]
    traces = []
    for (name, results), colour in zip(series.items(), colours, strict=True):
        means = results.quality.loc[results.counted, "mean"].dropna().to_numpy()
        nearest = ((means - scale.low) / scale.span * bars + 0.5 + 1e-9).astype(int)
        traces.append({
            "type": "bar",
            "name": f"{plain(name)} (n = {len(means):,})",
            "x": middles.round(9),
            "y": np.bincount(nearest, minlength=bars + 1),
            "marker": {"color": colour},
            "hovertemplate": "%{x}: %{y}<extra></extra>",
        })  # fmt: skip
    return figure(
        traces,
        220,
        showlegend=True,
        xaxis=score_axis(scale) | {"title": _("Quality mean")},
        yaxis={"title": _("Works"), "fixedrange": True},
    )


def score_bars(layer: Layer, scale: Scale, each: layers.Bin, counts: Iterable[int]) -> dict[str, Any]:
    """How one of the scale's `bins` looks in rows of stacked bars."""
    fill, ink = palette.colours(layer, scale, each.score)
    return {
        "type": "bar",
        "orientation": "h",
        "name": plain(each.text),
        "width": 0.76,
        "text": [f"{plain(each.text)}×{count:,}" if count else "" for count in counts],
        "textposition": "inside",
        "insidetextanchor": "middle",
        "textangle": 0,
        "textfont": {"color": ink, "size": 12},
        # On a long scale, neighbours share a colour.
        "marker": {"color": fill, "line": {"color": "#ffffff", "width": int(len(scale.points) > SHADES)}},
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
    layer: Layer,
    scale: Scale,
    total: int,
    right_labels: Sequence[str] = (),
) -> go.Figure:
    traces = [
        score_bars(layer, scale, each, rows[each.column])
        | {
            "x": rows[each.column].tolist(),
            "y": list(positions),
            "customdata": list(rows.index),
            "hovertext": list(map(plain, labels)),
            "hovertemplate": "%{hovertext}<br>%{text}<extra></extra>",
        }
        for each in layers.bins(scale)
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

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
    """One row per work: how its scores fall on `quality_scale`, and its mean (from `before`, if other).

    With a single criterion there is no distribution, and a bar's length is the score.
    """
    scale, total = results.quality_scale, results.quality_grid.shape[1]
    if before and before.quality_scale != scale:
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
    if total == 1 and works:
        return _by_work([_score_lengths(rows["mean"], scale)], works, 1, means if before else ())
    return _by_work(_stacks(rows, "quality", scale), works, total, means)


def diagnostic_bars(results: Results, works: Sequence[Work], scale: Scale) -> go.Figure:
    """One row per work: how its traits on this scale fall."""
    names = results.rubric.by_scale("diagnostic")[scale]
    rows = layers.distribution(results.grids["diagnostic"].loc[[work.key for work in works], names], scale)
    return _by_work(_stacks(rows, "diagnostic", scale), works, len(names))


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


def _stacks(rows: Any, layer: Layer, scale: Scale) -> list[dict[str, Any]]:
    return [
        score_bars(layer, scale, each, rows[each.column]) | {"x": rows[each.column].tolist()}
        for each in layers.bins(scale)
    ]


def _score_lengths(scores: Any, scale: Scale) -> dict[str, Any]:
    """The lowest score gets a stub, which tells it from none."""
    stub, filled = 1 / min(len(scale.points), 10), scores.fillna(scale.low)
    fills, inks = zip(*(palette.colours("quality", scale, score) for score in filled), strict=True)
    return score_bars("quality", scale, layers.bins(scale)[0], []) | {
        "x": (stub + (1 - stub) * (scores - scale.low) / scale.span).fillna(0).tolist(),
        "text": [plain(scale.text(score)) if score == score else "" for score in scores],
        "insidetextanchor": "end",
        "textfont": {"color": inks, "size": 12},
        "marker": {"color": fills},
        "showlegend": False,
    }


def _by_work(
    bars: Iterable[dict[str, Any]], works: Sequence[Work], total: int, right_labels: Sequence[str] = ()
) -> go.Figure:
    """With a gap above the references."""
    gap = 0.4 if any(not work.reference for work in works) else 0
    labels = [("◆ " if work.reference else "") + work.label for work in works]
    positions = [index + gap * work.reference for index, work in enumerate(works)]
    placed = {
        "y": positions,
        "customdata": [work.key for work in works],
        "hovertext": list(map(plain, labels)),
        "hovertemplate": "%{hovertext}<br>%{text}<extra></extra>",
    }
    traces = [bar | placed for bar in bars]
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

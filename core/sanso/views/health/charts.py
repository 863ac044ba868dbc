"""The plots that show a health finding."""

import numpy as np
import plotly.graph_objects as go

from sanso.analysis.health import Finding, scores
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.views.shared import palette
from sanso.views.shared.figures import ROW_HEIGHT, figure, plain, wrapped

_SCORE_AXIS = {"range": [0.8, 5.2], "dtick": 1, "fixedrange": True}


def finding_figure(finding: Finding, results: Results) -> go.Figure | None:
    """None for a finding that `markup.health.evidence` shows instead."""
    plots = {"halo": correlation_map, "no_separation": means_by_kind, "length_bias": length_scatter}
    return plots[finding.kind](results) if finding.kind in plots and not finding.excerpts else None


def correlation_map(results: Results) -> go.Figure:
    matrix = scores.correlations(results)
    labels = [wrapped(results.rubric.label(name), 30) for name in matrix.columns]
    places, rows = list(range(len(labels))), matrix.to_numpy().tolist()
    trace = {
        "type": "heatmap",
        "z": [row[:index] + [None] * (len(row) - 1 - index) for index, row in enumerate(rows)][1:],
        "zmin": 0,
        "zmax": 1,
        "colorscale": [[0, palette.QUALITY[3][0]], [0.6, palette.QUALITY[3][0]], [1, palette.QUALITY[2][0]]],
        "showscale": False,
        "texttemplate": "%{z:.2f}",
        "textfont": {"color": palette.QUALITY[3][1], "size": 12},
        "hoverinfo": "skip",
        "xgap": 2,
        "ygap": 2,
    }
    axis = {"tickvals": places[:-1], "fixedrange": True, "showgrid": False, "zeroline": False}
    return figure(
        [trace],
        90 + ROW_HEIGHT * len(labels),
        xaxis=axis | {"ticktext": labels[:-1], "automargin": True},
        yaxis=axis | {"ticktext": labels[1:], "automargin": True, "autorange": "reversed"},
    )


def means_by_kind(results: Results) -> go.Figure:
    means, traces, labels = results.quality["mean"].dropna(), [], []
    for row, name in enumerate([_("Generated works"), _("References")]):
        keys = [key for key in means.index if results.by_key[key].reference == bool(row)]
        labels.append(f"{name} (n = {len(keys):,})")
        spread = np.random.default_rng(0).uniform(-0.3, 0.3, len(keys))  # or equal means hide each other
        traces.append(_dots(results, keys, means[keys].tolist(), (row + spread).tolist(), bool(row)))
    return figure(
        traces,
        190,
        showlegend=False,
        xaxis=_SCORE_AXIS | {"title": _("Quality mean"), "showgrid": True},
        yaxis={
            "tickvals": [0, 1],
            "ticktext": labels,
            "range": [1.5, -0.5],
            "zeroline": False,
            "fixedrange": True,
        },
    )


def length_scatter(results: Results) -> go.Figure:
    table = scores.lengths_and_means(results)
    return figure(
        [_dots(results, list(table.index), table["length"].tolist(), table["mean"].tolist())],
        280,
        xaxis={"title": _("Length in characters"), "fixedrange": True},
        yaxis=_SCORE_AXIS | {"title": _("Quality mean")},
    )


def _dots(
    results: Results, keys: list[str], x: list[float], y: list[float], reference: bool = False
) -> dict[str, object]:
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "customdata": keys,
        "hovertext": [plain(results.by_key[key].label) for key in keys],
        "hoverinfo": "text",
        "marker": {
            "color": palette.ACCENT,
            "opacity": 0.7,
            "size": 11 if len(keys) < 100 else 6,
            "symbol": "diamond" if reference else "circle",
        },
    }

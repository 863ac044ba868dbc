"""The plots that show a health finding."""

import numpy as np
import plotly.graph_objects as go

from sanso.analysis.health import Finding, scores
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.views.shared import palette
from sanso.views.shared.figures import figure, plain, score_axis


def finding_figure(finding: Finding, results: Results) -> go.Figure | None:
    """None for a finding that `markup.evidence` shows instead."""
    plots = {"no_separation": means_by_kind, "length_bias": length_scatter}
    if finding.kind not in plots:
        return None
    scale = results.rubric.scales[finding.criteria[0]]
    return plots[finding.kind](
        next(each for each in results.per_quality_scale if each.quality_scale == scale)
    )


def means_by_kind(results: Results) -> go.Figure:
    means, traces, labels = results.quality["mean"].dropna(), [], []
    for row, name in enumerate([_("Generated works"), _("References")]):
        keys = [key for key in means.index if results.by_key[key].reference == bool(row)]
        labels.append(f"{name}<br>n = {len(keys):,}")
        spread = np.random.default_rng(0).uniform(-0.3, 0.3, len(keys))  # or equal means hide each other
        traces.append(_dots(results, keys, means[keys].tolist(), (row + spread).tolist(), bool(row)))
    return figure(
        traces,
        190,
        showlegend=False,
        xaxis=score_axis(results.quality_scale) | {"title": _("Quality mean"), "showgrid": True},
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
        yaxis=score_axis(results.quality_scale) | {"title": _("Quality mean")},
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

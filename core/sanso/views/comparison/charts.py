"""Two versions side by side."""

import plotly.graph_objects as go

from sanso.analysis.comparison import Comparison
from sanso.analysis.intervals import FEWEST
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric import Layer
from sanso.domain.scale import YES_NO, Scale
from sanso.views.comparison.text import Row, count_text, range_text, rows_by_scale, signed
from sanso.views.scores.charts import mean_histogram
from sanso.views.shared import palette
from sanso.views.shared.figures import ROW_HEIGHT, figure, wrapped

_WORSE = "#c86a22"  # the scale's orange, in a shade that shows on light and dark
_ZERO_LINE = {"color": palette.MUTED, "width": 1, "dash": "dot"}
_SIDE_AXIS = {"fixedrange": True, "showgrid": False, "zeroline": False, "automargin": True}


def change_plots(comparison: Comparison, layer: Layer = "quality") -> list[go.Figure]:
    """One for each scale. With too few works for any verdict, intervals would only mislead."""
    return [
        _change_plot(comparison, layer, scale, rows)
        for scale, rows in rows_by_scale(comparison, layer).items()
        if any(row.change.n >= FEWEST for row in rows)
    ]


def _change_plot(comparison: Comparison, layer: Layer, scale: Scale, lines: list[Row]) -> go.Figure:
    """Each criterion's change with its 95% interval. Only a change in the writing's quality gets a colour."""
    rows = [(wrapped(row.label) if row.name else f"<b>{wrapped(row.label)}</b>", row.change) for row in lines]
    colours = {"better": palette.ACCENT, "worse": _WORSE, "unclear": palette.MUTED}
    traces = [
        {
            "type": "scatter",
            "mode": "markers",
            "x": [change.delta],
            "y": [position],
            "marker": {
                "color": colour,
                "size": 11,
                "symbol": "circle" if change.direction else "circle-open",
            },
            "error_x": {"array": [(change.high or 0) - change.delta], "color": colour, "width": 0}
            if change.high is not None
            else None,
            "hovertext": f"{signed(change.delta, scale)} ({range_text(change, scale)}), {count_text(change)}",
            "hoverinfo": "text",
        }
        for position, (_label, change) in enumerate(rows)
        for colour in [colours[comparison.outcome(change) if layer == "quality" else "unclear"]]
        if change.delta is not None
    ]
    ends = [abs(end) for _label, c in rows for end in (c.low, c.high, c.delta) if end is not None]
    reach = min(max([scale.span / 8, *ends]), scale.span) * 1.08
    return figure(
        traces,
        90 + len(rows) * (ROW_HEIGHT + 6),
        showlegend=False,
        shapes=[{"type": "line", "x0": 0, "x1": 0, "yref": "paper", "y0": 0, "y1": 1, "line": _ZERO_LINE}],
        xaxis={
            "title": _("Change, with its 95% interval"),
            "range": [-reach, reach],
            "fixedrange": True,
            "automargin": True,
            "tickformat": ".0%" if scale == YES_NO else "",
        },
        yaxis=_SIDE_AXIS
        | {
            "tickvals": list(range(len(rows))),
            "ticktext": [label for label, _change in rows],
            "range": [len(rows) - 0.5, -0.5],
        },
    )


def version_histograms(comparison: Comparison) -> list[go.Figure]:
    """How each version's quality means are spread, on each scale."""
    sides = dict(zip(comparison.names, comparison.sides, strict=True))
    return [
        mean_histogram({name: _on(scale, side.results) for name, side in sides.items()})
        for scale in comparison.quality_scales
    ]


def _on(scale: Scale, results: Results) -> Results:
    return next(each for each in results.per_quality_scale if each.quality_scale == scale)

"""Two versions side by side."""

import plotly.graph_objects as go

from sanso.analysis.comparison import Comparison
from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain import layers
from sanso.domain.rubric import Layer
from sanso.domain.verdicts import SCALE
from sanso.views.comparison.text import count_text, range_text, signed
from sanso.views.scores.charts import mean_histogram, score_bars
from sanso.views.shared import palette
from sanso.views.shared.figures import ROW_HEIGHT, figure, plain, wrapped

MOST_ROWS = 20
_WORSE = "#c86a22"  # the scale's orange, in a shade that shows on light and dark
_ZERO_LINE = {"color": palette.MUTED, "width": 1, "dash": "dot"}
_SIDE_AXIS = {"fixedrange": True, "showgrid": False, "zeroline": False, "automargin": True}


def change_plot(comparison: Comparison, layer: Layer = "quality") -> go.Figure:
    """Each criterion's change with its 95% interval. Only a change in the writing's quality gets a colour."""
    changes = comparison.criteria if layer == "quality" else comparison.diagnostics
    rows = [(wrapped(comparison.after.rubric.label(name)), change) for name, change in changes.items()]
    if layer == "quality":
        rows.insert(0, ("<b>" + _("Overall") + "</b>", comparison.quality))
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
            "hovertext": f"{signed(change.delta)} ({range_text(change)}), {count_text(change)}",
            "hoverinfo": "text",
        }
        for position, (_label, change) in enumerate(rows)
        for colour in [colours[comparison.outcome(change) if layer == "quality" else "unclear"]]
        if change.delta is not None
    ]
    ends = [abs(end) for _label, c in rows for end in (c.low, c.high, c.delta) if end is not None]
    reach = min(max([0.5, *ends]), SCALE[-1] - SCALE[0]) * 1.08
    return figure(
        traces,
        70 + len(rows) * (ROW_HEIGHT + 6),
        showlegend=False,
        shapes=[{"type": "line", "x0": 0, "x1": 0, "yref": "paper", "y0": 0, "y1": 1, "line": _ZERO_LINE}],
        xaxis={"title": _("Change, with its 95% interval"), "range": [-reach, reach], "fixedrange": True},
        yaxis=_SIDE_AXIS
        | {
            "tickvals": list(range(len(rows))),
            "ticktext": [label for label, _change in rows],
            "range": [len(rows) - 0.5, -0.5],
        },
    )


def version_histogram(comparison: Comparison) -> go.Figure:
    """How each version's quality means are spread."""
    return mean_histogram(
        dict(zip(comparison.names, (side.results for side in comparison.sides), strict=True))
    )


def pair_bars(comparison: Comparison, rows: slice = slice(MOST_ROWS)) -> go.Figure:
    """A row per pair, the largest change first: each version's scores over 1–5, and the two means."""
    ranked = comparison.ranked_pairs[rows]
    positions = list(range(len(ranked)))
    traces = []
    for side, evaluation in enumerate(comparison.sides):
        row_of = {work.key: row for row, (pair, _old, _new) in enumerate(ranked) for work in pair[side]}
        scale = evaluation.results.quality_scale
        counts = evaluation.results.quality.loc[list(row_of), layers.count_columns(scale)]
        counts = counts.groupby(row_of.get).sum()
        shares = counts.div(counts.sum(axis=1), axis=0)
        for each in layers.bins(scale):
            column = each.column
            present = counts.index[counts[column] > 0]  # an empty bar takes as long to draw as any other
            traces.append({
                **score_bars("quality", scale, each, counts[column][present]),
                "x": shares[column][present].tolist(),
                "y": present.tolist(),
                "xaxis": ("x", "x2")[side],
                "yaxis": ("y", "y2")[side],
                "customdata": [ranked[row][0].after[0].key for row in present],
                "hovertemplate": "%{text}<extra></extra>",
            })  # fmt: skip
    labels = [wrapped(pair.label) for pair, _old, _new in ranked]
    means = [
        f"{two_places(old)} → <b>{two_places(new)}</b>" if old == old else "–" for _pair, old, new in ranked
    ]
    rows_axis = _SIDE_AXIS | {
        "tickvals": positions,
        "range": [len(ranked) - 0.5, -0.5],
        "tickfont": {"size": 13},
    }
    bars_axis = {"range": [0, 1], "visible": False, "fixedrange": True}
    heading = {
        "xref": "paper",
        "yref": "paper",
        "y": 1,
        "yanchor": "bottom",
        "xanchor": "left",
        "showarrow": False,
    }
    return figure(
        traces,
        40 + len(ranked) * (ROW_HEIGHT + 8 * any("<br>" in label for label in labels)),
        barmode="stack",
        showlegend=False,
        annotations=[
            heading | {"x": x, "text": f"<b>{plain(name[:45])}</b>"}
            for x, name in zip((0, 0.52), comparison.names, strict=True)
        ],
        xaxis=bars_axis | {"domain": [0, 0.48]},
        xaxis2=bars_axis | {"domain": [0.52, 1], "anchor": "y2"},
        yaxis=rows_axis | {"ticktext": labels},
        yaxis2=rows_axis | {"ticktext": means, "anchor": "x2", "side": "right"},
    )

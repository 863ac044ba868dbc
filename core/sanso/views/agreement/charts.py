"""People's scores against the judge's, and judges' agreement against their cost."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from sanso.analysis.agreement import Agreement
from sanso.analysis.choosing import Contender, Entry
from sanso.base.i18n import _
from sanso.views.shared.figures import figure, plain, wrapped

_MOST_CELLS = 11


def confusion_plot(agreement: Agreement) -> go.Figure:
    """Each cell counts works. Those on the outlined diagonal are where the two agree."""
    scale = agreement.scale
    # A scale with more points than fit is shown in runs of equal length.
    run = -(-len(scale.points) // _MOST_CELLS)
    runs = [scale.points[start : start + run] for start in range(0, len(scale.points), run)]
    points = [plain("–".join(dict.fromkeys(map(scale.text, (part[0], part[-1]))))) for part in runs]
    judge, people = agreement.points
    table = np.zeros((len(runs), len(runs)), dtype=int)
    np.add.at(table, (people // run, judge // run), 1)
    counts = table.tolist()
    cells = {
        "type": "heatmap",
        "x": points,
        "y": points,
        "z": counts,
        "zmin": 0,
        "text": [[str(count or "") for count in row] for row in counts],
        "texttemplate": "%{text}",
        "textfont": {"size": 14, "color": "#14202b"},
        "colorscale": [[0, "rgba(150,150,150,0.08)"], [1e-6, "#dcebf7"], [1, "#5fa3d6"]],
        "showscale": False,
        "xgap": 3,
        "ygap": 3,
        "hovertemplate": _("Judge") + " %{x} · " + _("People") + " %{y}: %{z}<extra></extra>",
    }
    diagonal = [
        {
            "type": "rect",
            "x0": i - 0.5,
            "x1": i + 0.5,
            "y0": i - 0.5,
            "y1": i + 0.5,
            "line": {"color": "#3579b8"},
        }
        for i in range(len(points))
    ]
    axis = {"type": "category", "showgrid": False, "fixedrange": True}
    return figure(
        [cells],
        340,
        xaxis=axis | {"title": _("Judge") + f" (n = {agreement.n:,})"},
        yaxis=axis | {"title": _("People")},
        shapes=diagonal,
        margin={"l": 0, "r": 0, "t": 4, "b": 0},
    )


def cost_plot(contenders: Sequence[Contender], entries: Sequence[Entry | None]) -> go.Figure | None:
    """Kappa with its interval, for the judges whose cost is known. None if there are not two."""
    points = [
        (contender, contender.cost_per_1000, kappa.value, kappa)
        for contender, entry in zip(contenders, entries, strict=True)
        if entry
        and contender.cost_per_1000 is not None
        and (kappa := entry.agreement.statistic("kappa")).value is not None
    ]
    if len(points) < 2:
        return None
    traces = [
        {
            "type": "scatter",
            "mode": "markers+text",
            "x": [cost],
            "y": [value],
            "error_y": {
                "array": [0 if kappa.high is None else kappa.high - value],
                "arrayminus": [0 if kappa.low is None else value - kappa.low],
                "color": "#9bbbd9",
            },
            "text": [wrapped(contender.model, 24)],
            "textposition": "middle right",
            "cliponaxis": False,
            "marker": {"size": 12, "color": "#3579b8"},
            "hovertext": [plain(contender.label)],
            "hovertemplate": "%{hovertext}<br>$%{x:,.2f} · %{y:.2f}<extra></extra>",
        }
        for contender, cost, value, kappa in points
    ]
    dearest = max(cost for _contender, cost, _value, _kappa in points) or 1
    return figure(
        traces,
        300,
        showlegend=False,
        xaxis={
            "title": _("Cost of 1,000 works"),
            "tickprefix": "$",
            "range": [-0.05 * dearest, 1.5 * dearest],
            "fixedrange": True,
        },
        yaxis={"title": _("Kappa"), "rangemode": "tozero", "fixedrange": True},
    )

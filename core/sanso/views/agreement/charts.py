"""The confusion plot: people's scores against the judge's."""

import plotly.graph_objects as go

from sanso.analysis.agreement import Agreement
from sanso.base.i18n import _
from sanso.views.shared.figures import figure


def confusion_plot(agreement: Agreement) -> go.Figure:
    """Each cell counts works. Those on the outlined diagonal are where the two agree."""
    points = [_("No"), _("Yes")] if agreement.yes_no else [str(point) for point in agreement.scale]
    counts = agreement.confusion.tolist()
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

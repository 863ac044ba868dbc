"""The pieces that the report's sections share."""

import plotly.graph_objects as go
from markupsafe import Markup

from sanso.base.i18n import _
from sanso.base.text import sentences
from sanso.domain.rubric import Rubric
from sanso.views.report.contents import cut
from sanso.views.shared.elements import tag

_LONGEST_WORDING = 220


def section(title: str, lead: str, *children: object, name: str) -> Markup:
    heading = tag("header", tag("h2", title), tag("p", lead, css="lead"))
    return tag("section", heading, *children, id=name)


def block(title: object, note: str, *children: object) -> Markup:
    """A heading that stays on one sheet of paper with what it introduces."""
    return tag("div", tag("h3", title), aside(note), *children, css="block")


def aside(text: str) -> Markup | None:
    return tag("p", text, css="aside") if text else None


def bullets(*items: object, css: str = "") -> Markup | None:
    listed = [tag("li", item) for item in items if item]
    return tag("ul", *listed, css=css) if listed else None


def folded(title: str, *children: object) -> Markup:
    """Closed on a screen and open on paper."""
    return tag("details", tag("summary", title), *children)


def chart(figure: go.Figure, description: str) -> Markup:
    """report.js draws it, at the size of the type around it."""
    figure.update_layout(template=None)
    fallback = tag("noscript", _("Open this file in a web browser to see the chart."))
    return tag("div", fallback, css="chart", role="img", aria_label=description, data_figure=figure.to_json())


def in_full(wording: str) -> str:
    return cut(wording, _LONGEST_WORDING)


def gist(wording: str) -> str:
    return cut(next(iter(sentences(wording)), "").strip(), _LONGEST_WORDING)


def question(rubric: Rubric, name: str) -> str:
    """What a criterion asks. A code check's label says it all."""
    asked = gist(rubric.criteria[name].text) if name in rubric.criteria else ""
    return "" if asked == name else asked


def label(rubric: Rubric, name: str) -> Markup:
    return tag("b", rubric.label(name)) + tag("small", question(rubric, name))

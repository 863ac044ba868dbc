"""The three layers: what each asks, and what came out."""

from markupsafe import Markup

from sanso.base.i18n import _, ngettext
from sanso.domain.results import Results
from sanso.domain.rubric import Layer, Rubric, layer_title
from sanso.views.report import parts
from sanso.views.report.contents import Contents, cut
from sanso.views.scores import charts as distributions
from sanso.views.scores.markup import criterion_rows, layer_cards
from sanso.views.shared.elements import join, tag

MOST_ROWS, MOST_REFERENCES = 12, 5


def section(contents: Contents) -> Markup:
    results = contents.evaluation.results
    blocks = {"requirement": _requirement, "quality": _quality, "diagnostic": _diagnostic}
    present = set(results.rubric.layers.values())
    return parts.section(
        _("What was measured"),
        ngettext(
            "A judge scored {n} work from {name} against a written rubric. Each layer is read by itself.",
            "A judge scored {n} works from {name} against a written rubric. Each layer is read by itself.",
            len(results.counted),
            name=contents.name,
        ),
        layer_cards(results),
        *(draw(results) for layer, draw in blocks.items() if layer in present),
        name="layers",
    )


def _requirement(results: Results) -> Markup:
    heading = _heading("requirement", _("Did each work do what was asked?"))
    return parts.block(heading, "", _rows(results, results.rubric.names("requirement")))


def _quality(results: Results) -> Markup:
    means = results.quality_grid.loc[results.counted].mean().sort_values(ascending=False, kind="stable")
    return join([
        parts.block(_heading("quality", _("How well does each work do it?")), "", _scale(results.rubric)),
        parts.block(
            _("Quality by criterion"),
            _("Strongest first. In a bar, 3×7 means that seven works scored 3."),
            _rows(results, list(means.index)),
        ),
        *_by_work(results),
    ])  # fmt: skip


def _by_work(results: Results) -> list[Markup]:
    means = results.quality["mean"].dropna().sort_values(ascending=False, kind="stable")
    counted = set(results.counted)
    own = [results.by_key[key] for key in means.index if key in counted]
    references = [work for work in results.works if work.key in means.index and work.key not in counted]
    shown, title, blocks = references[:MOST_REFERENCES], _("Quality by work"), []
    note = _("◆ marks a reference: a work to measure against, which is never counted in the figures.")
    if len(own) > MOST_ROWS:
        figure = distributions.mean_histogram({_("Works"): results})
        blocks.append(parts.block(title, _("How many works have each mean."), parts.chart(figure, title)))
        title = _("References: {part:,} of {whole:,}", part=len(shown), whole=len(references))
    else:
        shown = own + shown
    if shown:
        bars = parts.chart(distributions.quality_bars(results, shown), title)
        key = parts.aside(note if references else "")
        blocks.append(parts.block(title, _("Each row holds one work's scores, and their mean."), bars, key))
    return blocks


def _diagnostic(results: Results) -> Markup:
    return parts.block(
        _heading("diagnostic", _("What is each work like?")),
        _("1 is very low and 5 is very high. Neither is better, and no mean includes these."),
        _rows(results, results.rubric.names("diagnostic")),
    )


def _scale(rubric: Rubric) -> Markup | None:
    meanings = parts.meanings(rubric)
    if 3 not in meanings:
        return parts.aside(cut(rubric.quality.scale, 600) or _("The rubric does not say what a 3 means."))
    steps = (
        tag("li", tag("span", point, css=f"chip quality-{point}"), tag("span", text), css=f"step-{point}")
        for point, text in sorted(meanings.items(), reverse=True)
    )
    return tag("ul", *steps, css="scale")


def _heading(layer: Layer, question: str) -> Markup:
    return join([tag("span", layer_title(layer), css="layer"), question])


def _rows(results: Results, names: list[str]) -> Markup:
    return criterion_rows(results, {name: parts.label(results.rubric, name) for name in names})

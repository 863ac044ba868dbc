"""The three layers: what each asks, and what came out."""

from markupsafe import Markup

from sanso.base.i18n import _, ngettext
from sanso.base.numbers import two_places
from sanso.domain import layers
from sanso.domain.results import Results
from sanso.domain.rubric import Layer, Rubric, layer_title
from sanso.domain.verdicts import SCALE
from sanso.views.report import parts
from sanso.views.report.contents import Contents, cut
from sanso.views.scores import charts as distributions
from sanso.views.scores.markup import layer_cards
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
    rows = []
    for name, answers in results.grids["requirement"].loc[results.counted].items():
        passed, decided = int((answers == 1).sum()), int(answers.count())
        shares = [("requirement-yes", _("Yes"), passed), ("requirement-no", _("No"), decided - passed)]
        figure = _("{part:,} of {whole:,} pass", part=passed, whole=decided) if decided else _("not run")
        rows.append(_row(results.rubric, str(name), shares, tag("b", figure)))
    return parts.block(
        _heading("requirement", _("Did each work do what was asked?")), "", tag("div", *rows, css="rows")
    )


def _quality(results: Results) -> Markup:
    grid = results.grids["quality"].loc[results.counted]
    counts, rows = layers.distribution(grid.T), []
    for name, mean in grid.mean().sort_values(ascending=False, kind="stable").items():
        n, row = int(grid[name].count()), counts.loc[str(name)].to_numpy()
        shares = [(f"quality-{point}", str(point), int(c)) for point, c in zip(SCALE, row, strict=True)]
        figure = join([tag("b", two_places(mean) if n else "–"), " ", tag("small", f"n = {n:,}")])
        rows.append(_row(results.rubric, str(name), shares, figure))
    return join([
        parts.block(_heading("quality", _("How well does each work do it?")), "", _scale(results.rubric)),
        parts.block(
            _("Quality by criterion"),
            _("Strongest first. In a bar, 3×7 means that seven works scored 3."),
            tag("div", *rows, css="rows"),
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
        parts.chart(distributions.trait_bars(results), layer_title("diagnostic")),
        tag(
            "div",
            *(parts.label(results.rubric, name) for name in results.rubric.names("diagnostic")),
            css="glossary",
        ),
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


def _row(rubric: Rubric, name: str, shares: list[tuple[str, str, int]], figure: Markup) -> Markup:
    pieces = (
        tag(
            "span",
            tag("span", value),
            tag("span", times),
            css=css,
            style=f"flex:{count}",
            title=value + times,
        )
        for css, value, count in shares
        for times in [f"×{count:,}"]
        if count
    )
    bar = tag("div", *pieces, css="bar")
    return tag("div", parts.label(rubric, name), bar, tag("div", figure, css="figure"), css="row")

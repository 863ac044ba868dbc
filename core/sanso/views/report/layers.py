"""The three layers: what each asks, and what came out."""

from markupsafe import Markup

from sanso.base.i18n import _, ngettext
from sanso.domain.results import Results
from sanso.domain.rubric import layer_title
from sanso.views.report import meanings, parts
from sanso.views.report.contents import Contents, cut
from sanso.views.scores import charts as distributions
from sanso.views.scores.markup import (
    criterion_rows,
    layer_cards,
    quality_title,
    row_note,
    scale_note,
    score_chip,
)
from sanso.views.shared.elements import join, tag

MOST_ROWS, MOST_REFERENCES = 12, 5


def section(contents: Contents) -> Markup:
    results = contents.evaluation.results
    return parts.section(
        _("What was measured"),
        _lead(results, contents.name),
        layer_cards(results),
        _requirement(results) if results.rubric.names("requirement") else None,
        *map(_quality, results.per_quality_scale),
        _diagnostic(results) if results.rubric.names("diagnostic") else None,
        name="layers",
    )


def _lead(results: Results, name: str) -> str:
    verdicts, whole = results.verdicts, len(results.counted)
    judged = verdicts[
        (verdicts["status"] == "ok") & verdicts["criterion"].isin(list(results.rubric.criteria))
    ]
    scored = len(set(judged["work"]).intersection(results.counted))
    if scored < whole and results.rubric.criteria:
        return _(
            "A judge scored {part:,} of the {whole:,} works from {name}. Each layer is read by itself.",
            part=scored,
            whole=whole,
            name=name,
        )
    return ngettext(
        "A judge scored {n} work from {name} against a written rubric. Each layer is read by itself.",
        "A judge scored {n} works from {name} against a written rubric. Each layer is read by itself.",
        whole,
        name=name,
    )


def _requirement(results: Results) -> Markup:
    heading = _heading(layer_title("requirement"), _("Did each work do what was asked?"))
    return parts.block(heading, "", _rows(results, results.rubric.names("requirement")))


def _quality(results: Results) -> Markup:
    means = results.quality_grid.loc[results.counted].mean().sort_values(ascending=False, kind="stable")
    heading = _heading(quality_title(results), _("How well does each work do it?"))
    return join([
        parts.block(heading, scale_note(results.quality_scale), _scale(results)),
        parts.block(
            _("Quality by criterion"),
            _("Strongest first. In a bar, ×7 means that seven works got that score."),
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
        if results.quality_grid.shape[1] > 1:  # a single criterion's bar has said it
            figure = distributions.mean_histogram({_("Works"): results})
            blocks.append(parts.block(title, _("How many works have each mean."), parts.chart(figure, title)))
        title = _("References: {part:,} of {whole:,}", part=len(shown), whole=len(references))
    else:
        shown = own + shown
    if shown:
        bars = parts.chart(distributions.quality_bars(results, shown), title)
        key = parts.aside(note if references else "")
        blocks.append(parts.block(title, row_note(results), bars, key))
    return blocks


def _diagnostic(results: Results) -> Markup:
    return parts.block(
        _heading(layer_title("diagnostic"), _("What is each work like?")),
        _("No value is good or bad, and no mean includes these."),
        _rows(results, results.rubric.names("diagnostic")),
    )


def _scale(results: Results) -> Markup | None:
    scale, wording = results.quality_scale, meanings.wording(results)
    found = meanings.by_score(wording, scale)
    if (middle := meanings.middle(found, scale)) is None:
        return parts.aside(cut(wording, 600) or _("The rubric does not say what each score means."))
    # Past a first sentence come instructions for the judge. The middle is what readers most need in full.
    steps = (
        tag(
            "li",
            score_chip("quality", scale, score),
            tag("span", parts.in_full(text) if score == middle else parts.gist(text)),
            css="middle" if score == middle else "",
        )
        for score, text in sorted(found.items(), reverse=True)
    )
    return tag("ul", *steps, css="scale")


def _heading(layer: str, question: str) -> Markup:
    return join([tag("span", layer, css="layer"), question])


def _rows(results: Results, names: list[str]) -> Markup:
    return criterion_rows(results, {name: parts.label(results.rubric, name) for name in names})

"""The opening: the result in one sentence, and how sure it is."""

import numpy as np
from markupsafe import Markup

from sanso.analysis import intervals
from sanso.analysis.comparison import Comparison
from sanso.base.i18n import _, ngettext
from sanso.base.numbers import two_places
from sanso.domain.results import Results
from sanso.domain.scale import Labels, Scale
from sanso.views.comparison import text as words
from sanso.views.comparison.notes import notes as comparison_notes
from sanso.views.report import meanings, parts, trust
from sanso.views.report.contents import Contents
from sanso.views.scores.markup import scale_note
from sanso.views.shared import coverage, palette
from sanso.views.shared.elements import join, tag


def title(contents: Contents) -> str:
    if contents.comparison:
        before, after = contents.comparison.names
        return _("{after} against {before}", before=before, after=after)
    return contents.name


def opening(contents: Contents) -> Markup:
    origins = {side.provenance: side.origin for side in contents.sides}
    marks = [tag("span", text, css=f"mark {origin}") for text, origin in origins.items()]
    if any(side.run.is_sample for side in contents.sides):
        marks.append(tag("span", _("The stories are model-written"), css="mark"))
    comparison = contents.comparison
    return tag(
        "section",
        tag("p", _("Evaluation report"), " · ", title(contents), css="eyebrow"),
        _compared(comparison) if comparison else _alone(contents),
        tag("p", tag("a", trust.standing(contents), href="#trust"), css="standing"),
        tag("p", *marks, css="marks"),
        id="result",
    )


def _compared(comparison: Comparison) -> Markup:
    notes = comparison_notes(comparison)
    change, ruler = comparison.quality, None
    if change.before is not None and change.after is not None:  # a refused comparison has neither
        ruler = _ruler(comparison.scale, change.after, change.before, change.after, earlier=change.before)
    if change.spread:
        notes.append(_("The 95% interval is the range in which the true change plausibly lies."))
    return join([
        tag("h1", words.title(comparison), css=f"verdict {comparison.verdict}"),
        *(tag("p", "⚠ ", text, css="warning") for text in words.warnings(comparison)),
        tag("p", words.sentence(comparison), css="sentence"),
        ruler,
        parts.bullets(*notes, css="notes"),
    ])  # fmt: skip


def _alone(contents: Contents) -> Markup:
    results = contents.evaluation.results
    scale = results.quality_scale
    means = results.quality.loc[results.counted, "mean"].dropna()
    if means.empty:
        headline = _requirements(results) or _("These works have no graded scores.")
        return join([tag("h1", headline), parts.bullets(*coverage.gaps(contents.evaluation), css="notes")])
    mean = float(means.mean())
    interval = intervals.paired(np.zeros(len(means)), means)  # a mean is its difference from zero
    ends = [mean if end is None else end for end in (interval.low, interval.high)]
    low, high = np.clip(ends, scale.low, scale.high).tolist()
    values = {
        "mean": two_places(mean),
        "low": two_places(low),
        "high": two_places(high),
        "top": f"{scale.high:g}",
    }
    if interval.spread:
        headline = _(
            "Quality averages {mean} out of {top} over {n:,} works, and the true average is likely"
            " between {low} and {high}.",
            n=len(means),
            **values,
        )
        sureness = _(
            "That range is a 95% interval. It allows for the choice of works, not for a biased judge."
        )
    else:
        headline = ngettext(
            "Quality is {mean} out of {top} for {n} work, which is too few to say how sure that is.",
            "Quality is {mean} out of {top} for all {n} works, with no spread to say how sure that is.",
            len(means),
            **values,
        )
        sureness = ""
    if interval.spread and len(means) < intervals.FEWEST:
        sureness = _("With only {n} works this is a rough guide. The range is a 95% interval.", n=len(means))
    notes = [_requirements(results), sureness, *_on_the_scale(results), *coverage.gaps(contents.evaluation)]
    return join([
        tag("h1", headline),
        _ruler(scale, mean, low, high),
        _ordinary(results),
        parts.bullets(*notes, css="notes"),
    ])  # fmt: skip


def _ordinary(results: Results) -> Markup | None:
    scale = results.quality_scale
    found = meanings.by_score(meanings.wording(results), scale)
    if (middle := meanings.middle(found, scale)) is None:
        return None
    text = _(
        "A score of {score} means: {meaning}", score=scale.text(middle), meaning=parts.in_full(found[middle])
    )
    return tag("p", text, css="ordinary")


def _on_the_scale(results: Results) -> list[str]:
    scale, names = results.quality_scale, results.rubric.names("quality")
    notes = [scale_note(scale)] if isinstance(scale, Labels) else []
    if len(results.per_quality_scale) > 1:
        notes.append(
            _(
                "This covers {part} of the {whole} quality criteria. The rest are on other scales.",
                part=results.quality_grid.shape[1],
                whole=len(names),
            )
        )
    return notes


def _ruler(scale: Scale, mean: float, start: float, end: float, earlier: float | None = None) -> Markup:
    """The mean on the scale, with its interval or the way from an earlier mean."""
    low, high = sorted((start, end))

    def at(score: float) -> str:
        return f"{(score - scale.low) / scale.span:.1%}"

    steps = len(scale.points) - 1
    # No more than a phone has room for, evenly spaced.
    stride = next(stride for stride in range(1, steps + 1) if steps % stride == 0 and steps // stride <= 9)
    points = (
        tag(
            "span",
            f"{point:g}",
            css=f"point {palette.css_class('quality', scale, point)}",
            style=f"left:{at(point)}",
        )
        for point in scale.points[::stride]
    )
    span = tag("span", css="span", style=f"left:{at(low)};width:{at(high - low + scale.low)}")
    pins = [tag("i", style=f"left:{at(mean)}")]
    figure = [two_places(mean)]
    if earlier is not None:
        pins.insert(0, tag("i", css="earlier", style=f"left:{at(earlier)}"))
        figure = [tag("small", two_places(earlier), " → "), *figure]
    middle = at(mean if earlier is None else (low + high) / 2)
    label = tag("strong", *figure, style=f"--at:{middle}")
    return tag(
        "div",
        span,
        *pins,
        label,
        *points,
        css="ruler" if earlier is None else "ruler moved",
        aria_hidden="true",
    )


def _requirements(results: Results) -> str:
    return coverage.requirements(results.work_outcomes[results.counted])

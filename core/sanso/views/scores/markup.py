"""Works × criteria tables, one per layer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import fmean, mode

import pandas as pd
from markupsafe import Markup

from sanso.base.i18n import _, ngettext
from sanso.base.numbers import two_places
from sanso.domain import layers
from sanso.domain.results import Results
from sanso.domain.rubric import Layer, layer_title, scale_of
from sanso.domain.scale import Labels, Scale
from sanso.domain.verdicts import Verdict, score_of
from sanso.domain.works import Work
from sanso.views.shared import coverage, palette
from sanso.views.shared.elements import breakable, join, muted, pick, table, tag, work_name


def score_chip(layer: Layer, scale: Scale, score: float, *notes: str | None) -> Markup:
    small = (tag("small", note) for note in notes if note)
    return tag("span", scale.text(score), *small, css=f"chip {palette.css_class(layer, scale, score)}")


def chip(verdicts: Sequence[Verdict]) -> Markup:
    """One work's score on one criterion. With repeats it is their mean, and shows their spread."""
    scored = [(score, verdict) for verdict in verdicts if (score := score_of(verdict)) is not None]
    failed = any(verdict.status == "error" for verdict in verdicts)
    if not scored or (layer := scored[0][1].layer) is None:
        if failed:
            return tag("span", _("error"), css="chip error")
        return tag("span", _("not run") if verdicts else "…", css="chip absent")
    scale, scores = scored[0][1].scale or scale_of(layer), [score for score, _verdict in scored]
    low, high = min(scores), max(scores)
    if layer == "requirement" and failed and low == 1:
        return tag("span", _("undecided"), css="chip error")
    if layer == "requirement" or not scale.is_ordered:
        shown = low if layer == "requirement" else mode(scores)
        spread = f"{scores.count(shown)}/{len(scores)}"
    else:
        shown, spread = fmean(scores), f"{scale.text(low)}–{scale.text(high)}"
    return score_chip(layer, scale, shown, spread if low < high else None, "⚠" if failed else None)


def criterion_bar(results: Results, name: str) -> Markup:
    """How many of the works that count got each of a criterion's values. Undecided ones have a piece too."""
    layer, scale = results.rubric.layers[name], results.rubric.scales[name]
    if layer != "requirement":
        return distribution_bar(layer, scale, results.grids[layer][name][results.is_counted])
    found = Counter(results.outcomes[name].to_numpy()[results.is_counted])
    return _shares([
        ("requirement-yes", _("Yes"), found.get("pass", 0)),
        ("requirement-no", _("No"), found.get("fail", 0)),
        ("undecided", _("undecided"), found.get("undecided", 0)),
    ])  # fmt: skip


def distribution_bar(layer: Layer, scale: Scale, scores: "pd.Series[float]") -> Markup:
    """How many of the scores fall on each part of the scale."""
    counts = layers.count_in_bins(scores.to_numpy(dtype=float), scale)
    return _shares(
        [(palette.css_class(layer, scale, each.score), each.text, n) for each, n in counts.items()]
    )


def _shares(pieces: Sequence[tuple[str, str, int]]) -> Markup:
    """Each piece is its class, its text and its count."""
    drawn = (
        tag("span", tag("span", text), tag("span", times), css=css, style=f"flex:{count}", title=text + times)
        for css, text, count in pieces
        for times in [f"×{count:,}"]
        if count
    )
    return tag("div", *drawn, css="shares")


def out_of(scale: Scale) -> str:
    """What follows a mean: ` / 5`."""
    return f" / {scale.high:g}"


def scale_note(scale: Scale) -> str:
    if isinstance(scale, Labels):
        key = _(", ").join(
            f"{label} = {score:g}" for label, score in zip(scale.labels, scale.points, strict=True)
        )
        return _("In a mean, {key}.", key=key)
    return _("Scores run from {low:g} to {high:g}.", low=scale.low, high=scale.high)


def row_note(results: Results) -> str:
    """How to read `charts.quality_bars`."""
    if results.quality_grid.shape[1] == 1:
        return _("Each bar is one work's score.")
    return _("Each row holds one work's scores, and their mean.")


def layer_table(results: Results, layer: Layer, works: Sequence[Work]) -> Markup:
    """Quality is shown on `quality_scale` alone, since its rows begin with their mean."""
    rubric, cells = results.rubric, results.cells([work.key for work in works])
    names = list(results.quality_grid.columns) if layer == "quality" else rubric.names(layer)
    has_mean = layer == "quality" and len(names) > 1
    rows: list[Sequence[object] | Markup] = []
    for work in works:
        figures = []
        if has_mean:
            row = results.quality.loc[work.key]
            figures = [
                tag("b", layers.mean_text(row), css="figure"),
                tag("span", layers.distribution_text(row), css="figure"),
            ]
        scores = [
            # A phone has no room for the header, and shows each score's name beside it.
            tag(
                "span",
                pick(chip(cells[work.key, name]), css="cell", work=work.key, criterion=name),
                data_name=rubric.label(name),
            )
            for name in names
        ]
        rows.append([work_name(work), *figures, *scores])
        if layer == "requirement":
            said = [verdict for name in names for verdict in cells[work.key, name]]
            rows += [_reason(rubric.label(v.criterion), v, len(names)) for v in said if v.value == "no"]
    leading = [_("Mean"), _("Distribution")] if has_mean else []
    return table([_("Work"), *leading, *map(rubric.label, names)], rows, css="scores by-work")


def _reason(label: str, verdict: Verdict, columns: int) -> Markup:
    reason = tag("div", tag("b", _("No"), " · ", label), " ", verdict.rationale)
    return tag("tr", tag("td", reason, colspan=columns + 1), css="reason")


def criterion_rows(results: Results, labels: Mapping[str, object]) -> Markup:
    """For each of these criteria, its label, its bar and its figure over the works that count."""
    rows = (
        tag(
            "div",
            tag("div", breakable(label), css="label"),
            criterion_bar(results, name),
            criterion_figure(results, name),
            css="row",
        )
        for name, label in labels.items()
    )
    return tag("div", *rows, css="rows")


def criterion_figure(results: Results, name: str) -> Markup:
    """A requirement's passes or a quality criterion's mean, and how many works that is over."""
    layer = results.rubric.layers[name]
    if layer == "requirement":
        return tag(
            "div", tag("b", coverage.passes(results.outcomes.loc[results.counted, name])), css="figure"
        )
    scores = results.grids[layer].loc[results.counted, name].dropna()
    mean = tag("b", two_places(scores.mean()) if len(scores) else "–", " ") if layer == "quality" else None
    notes = [f"n = {len(scores):,}"]
    if errors := results.coverage([name]).errors:
        notes.append(ngettext("{n} error", "{n} errors", errors))
    return tag("div", mean, tag("small", " · ".join(notes)), css="figure")


def layer_cards(results: Results) -> Markup:
    """Each layer in a line, over the run's own works. Quality gets one for each of its scales."""
    cards = []
    if results.rubric.names("requirement"):
        outcomes = results.work_outcomes[results.counted]
        cards.append((layer_title("requirement"), coverage.passes(outcomes), coverage.shortfall(outcomes)))
    cards += [(quality_title(each), *_quality_card(each)) for each in results.per_quality_scale]
    if results.rubric.names("diagnostic"):
        cards.append((layer_title("diagnostic"), *_diagnostic_card(results)))
    drawn = (
        tag("div", muted(title), tag("strong", figure), muted(note), css="card")
        for title, figure, note in cards
    )
    return tag("div", *drawn, css="cards")


def quality_title(results: Results) -> str:
    """It names the scale where the rubric has several."""
    if len(results.rubric.by_scale("quality")) < 2:
        return layer_title("quality")
    return _("Quality ({scale})", scale=results.quality_scale.describe())


def _quality_card(results: Results) -> tuple[str, str]:
    rows = results.quality.loc[results.counted].dropna(subset="mean")
    if rows.empty:
        return "–", _("no scores")
    notes = [ngettext("mean of {n} work", "mean of {n} works", len(rows))]
    if partial := int((rows["scored"] < rows["expected"]).sum()):
        notes.append(_("{n} over fewer criteria", n=partial))
    if unscored := len(results.counted) - len(rows):
        notes.append(_("{n:,} with no score", n=unscored))
    mean = join([two_places(rows["mean"].mean()), tag("small", out_of(results.quality_scale))])
    return mean, " · ".join(notes)


def _diagnostic_card(results: Results) -> tuple[str, str]:
    count = len(results.rubric.names("diagnostic"))
    return ngettext("{n} trait", "{n} traits", count), _("described, never graded")

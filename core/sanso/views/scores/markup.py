"""Works × criteria tables, one per layer."""

import math
from collections.abc import Sequence
from statistics import fmean

from markupsafe import Markup

from sanso.base.i18n import _, ngettext
from sanso.base.numbers import two_places
from sanso.domain import layers
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, Layer, layer_title
from sanso.domain.verdicts import Verdict, score_of
from sanso.domain.works import Work
from sanso.views.shared.elements import join, muted, pick, table, tag, work_name


def chip(verdicts: Sequence[Verdict]) -> Markup:
    """One work's score on one criterion. With repeats it is their mean, and shows their spread."""
    scores = [score for verdict in verdicts if (score := score_of(verdict)) is not None]
    failed = any(verdict.status == "error" for verdict in verdicts)
    if not scores:
        if failed:
            return tag("span", _("error"), css="chip error")
        return tag("span", _("not run") if verdicts else "…", css="chip absent")
    layer, mean, agreed = verdicts[0].layer, fmean(scores), min(scores) == max(scores)
    if layer == "requirement":
        text, level = (_("Yes"), "yes") if mean == 1 else (_("No"), "no")
        spread = None if agreed else f"{scores.count(0)}/{len(scores)}"
    else:
        text, level = f"{round(mean, 1):g}", str(math.floor(mean + 0.5))
        spread = None if agreed else f"{min(scores):g}–{max(scores):g}"
    notes = [tag("small", note) for note in (spread, "⚠" if failed else None) if note]
    return tag("span", text, *notes, css=f"chip {layer}-{level}")


def layer_table(results: Results, layer: Layer, works: Sequence[Work]) -> Markup:
    rubric, cells = results.rubric, results.cells([work.key for work in works])
    names = rubric.names(layer)
    leading = {
        "requirement": [],
        "quality": [_("Mean"), _("Distribution")],
        "diagnostic": [_("Distribution")],
    }[layer]
    counts = results.quality if layer == "quality" else layers.distribution(results.grids["diagnostic"])
    rows: list[Sequence[object] | Markup] = []
    for work in works:
        row = counts.loc[work.key]
        figures = [tag("b", layers.mean_text(row), css="figure")] if layer == "quality" else []
        figures += [tag("span", layers.distribution_text(row), css="figure")] if leading else []
        scores = [
            pick(chip(cells[work.key, name]), css="cell", work=work.key, criterion=name) for name in names
        ]
        rows.append([work_name(work), *figures, *scores])
        if layer == "requirement":
            said = [verdict for name in names for verdict in cells[work.key, name]]
            rows += [_reason(rubric.label(v.criterion), v, len(names)) for v in said if v.value == "no"]
    return table([_("Work"), *leading, *map(rubric.label, names)], rows, css="scores")


def _reason(label: str, verdict: Verdict, columns: int) -> Markup:
    reason = tag("div", tag("b", _("No"), " · ", label), " ", verdict.rationale)
    return tag("tr", tag("td", reason, colspan=columns + 1), css="reason")


def failure_counts(results: Results) -> Markup:
    """For each requirement, how many of the run's works got a No."""
    grid = results.grids["requirement"].loc[results.counted]
    counts = [
        _("{part:,} of {whole:,}", part=(grid[name] < 1).sum(), whole=grid[name].count()) for name in grid
    ]
    return table(
        ["", *map(results.rubric.label, grid.columns)], [[_("Works with a No"), *counts]], css="scores"
    )


def layer_cards(results: Results) -> Markup:
    """Each layer in a line, over the run's own works."""
    cards = {"requirement": _requirement_card, "quality": _quality_card, "diagnostic": _diagnostic_card}
    shown = [(layer, *cards[layer](results)) for layer in LAYERS if results.rubric.names(layer)]
    return tag(
        "div",
        *(
            tag("div", muted(layer_title(layer)), tag("strong", figure), muted(note), css="card")
            for layer, figure, note in shown
        ),
        css="cards",
    )


def _requirement_card(results: Results) -> tuple[object, str]:
    outcomes = layers.requirement_outcomes(results.grids["requirement"].loc[results.counted])
    # The code checks answer at once, but a work has passed only when every requirement has been decided.
    rows = results.verdicts[
        (results.verdicts["layer"] == "requirement") & (results.verdicts["status"] != "error")
    ]
    decided = rows.groupby("work")["criterion"].nunique().reindex(outcomes.index, fill_value=0)
    outcomes[(outcomes != "fail") & (decided < len(results.rubric.names("requirement")))] = "undecided"
    counts = outcomes.value_counts()
    run = len(outcomes) - counts.get("none", 0)
    if not run:
        return _("not run"), ""
    notes = [_("{n:,} with a No", n=counts.get("fail", 0))]
    notes += [_("{n:,} undecided", n=counts["undecided"])] if "undecided" in counts else []
    return _("{part:,} of {whole:,} pass", part=counts.get("pass", 0), whole=run), " · ".join(notes)


def _quality_card(results: Results) -> tuple[object, str]:
    rows = results.quality.loc[results.counted].dropna(subset="mean")
    if rows.empty:
        return "–", _("no scores")
    note = ngettext("mean of {n} work", "mean of {n} works", len(rows))
    if partial := int((rows["scored"] < rows["expected"]).sum()):
        note += " · " + _("{n} over fewer criteria", n=partial)
    return join([two_places(rows["mean"].mean()), tag("small", " / 5")]), note


def _diagnostic_card(results: Results) -> tuple[object, str]:
    count = len(results.rubric.names("diagnostic"))
    return ngettext("{n} trait", "{n} traits", count), _("described, never graded")

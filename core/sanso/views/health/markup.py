"""What shows a health finding, where a plot does not: rationales, quotes and counts."""

import re
from collections import defaultdict
from collections.abc import Callable

from markupsafe import Markup

from sanso.analysis import noise
from sanso.analysis.health import Excerpt, Finding, FindingKind, Health
from sanso.base.i18n import _
from sanso.domain import layers
from sanso.domain.results import Results
from sanso.domain.verdicts import SCALE
from sanso.views.scores.markup import chip
from sanso.views.shared.elements import join, muted, pick, tag, work_name

Pager = Callable[[int, int], slice]
"""Picks what to show, given how many items there are and how many fit."""


def _first(count: int, size: int) -> slice:
    return slice(size)


def evidence(finding: Finding, results: Results, pager: Pager = _first) -> Markup:
    """Empty for a finding that `charts.health.finding_figure` shows instead."""
    if finding.kind == "saturated":
        return _value_bars(finding, results)
    if finding.kind == "unstable":
        return _disagreements(finding, results, pager)
    by_work: dict[str, list[Excerpt]] = defaultdict(list)
    for excerpt in finding.excerpts:
        by_work[excerpt.work].append(excerpt)
    keys = list(by_work)[pager(len(by_work), 1 if finding.kind == "halo" else 3)]
    return join(_excerpts(results, key, by_work[key]) for key in keys)


def coverage(health: Health) -> Markup:
    """The checks that found nothing, and those that could not be made."""
    unchecked = [
        tag("li", _check_name(check.kind), tag("div", muted(check.message))) for check in health.unchecked
    ]
    passed = [tag("li", _check_name(kind)) for kind in health.passed]
    groups = (
        (_("Checked, with no finding"), passed, "passed"),
        (_("Could not be checked in full"), unchecked, ""),
    )
    return join(
        tag("h5", title) + tag("ul", *items, css=f"checks {css}") for title, items, css in groups if items
    )


def _check_name(kind: FindingKind) -> str:
    """Neutral, since a finding's title beside a tick would read as if it had been found."""
    return {
        "saturated": _("Variety of scores"),
        "no_separation": _("Gap to the references"),
        "halo": _("Independence of criteria"),
        "unstable": _("Agreement between repeats"),
        "ungrounded": _("Accuracy of quotes"),
        "length_bias": _("Effect of length"),
        "retold": _("Overlap of rubric and works"),
    }[kind]


def _excerpts(results: Results, key: str, excerpts: list[Excerpt]) -> Markup:
    cells, rows = results.cells([key]), []
    for _key, name, text, marks in excerpts:
        label = tag("span", results.rubric.label(name))
        line = pick(label, chip(cells[key, name]), css="line", work=key, criterion=name)
        rows += [line if name else muted(_("In the rubric")), tag("div", _marked(text, marks))]
    return tag("div", work_name(results.by_key[key]), tag("div", *rows, css="evidence"))


def _marked(text: str, marks: tuple[str, ...]) -> Markup:
    pieces = re.split(f"({'|'.join(map(re.escape, marks))})", text) if marks else [text]
    return join(tag("mark", piece) if index % 2 else piece for index, piece in enumerate(pieces))


def _value_bars(finding: Finding, results: Results) -> Markup:
    """How many works got each value, with the layer's other criteria for contrast."""
    rubric = results.rubric
    layer = rubric.layers[finding.criteria[0]]
    grid = results.grids[layer].loc[results.counted, list(rubric.section(layer).criteria)]
    counts, rows = layers.distribution(grid.T), []
    for name in grid.columns[grid.count() > 0]:
        if layer == "requirement":
            parts = [("no", _("No"), (grid[name] < 1).sum()), ("yes", _("Yes"), (grid[name] == 1).sum())]
        else:
            parts = [(str(point), str(point), counts[f"count_{point}"][name]) for point in SCALE]
        bar = (
            tag("span", f"{text}×{count:,}", css=f"{layer}-{level}", style=f"flex-grow: {count}")
            for level, text, count in parts
            if count
        )
        flagged = name in finding.criteria
        rows.append(tag("b", rubric.label(name)) if flagged else muted(rubric.label(name)))
        rows.append(tag("div", *bar, css="bar" if flagged else "bar aside"))
    return tag("div", *rows, css="evidence")


def _disagreements(finding: Finding, results: Results, pager: Pager) -> Markup:
    """Each repeat's score, the widest spread first."""
    spread = noise.cell_spread(results.verdicts).reset_index()
    wanted = spread["criterion"].isin(finding.criteria) & spread["work"].isin(results.counted)
    widest = spread[wanted & (spread["var"] > 0)].sort_values("var", ascending=False, kind="stable")
    shown = widest.iloc[pager(len(widest), 6)]
    cells, rows = results.cells(set(shown["work"])), []
    for key, name in zip(shown["work"], shown["criterion"], strict=True):
        chips = (chip([verdict]) for verdict in cells[key, name])
        rows.append(tag("div", work_name(results.by_key[key])))
        rows.append(pick(*chips, muted(results.rubric.label(name)), css="fresh", work=key, criterion=name))
    return tag("div", *rows, css="evidence")

"""What shows a health finding, where a plot does not: rationales, quotes and counts."""

import re
from collections import defaultdict
from collections.abc import Callable

import pandas as pd
from markupsafe import Markup

from sanso.analysis import noise
from sanso.analysis.health import Excerpt, Finding, Health, scores
from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain.results import Results
from sanso.views.health.text import check_name
from sanso.views.scores.markup import chip, criterion_bar
from sanso.views.shared.elements import join, muted, pick, table, tag, work_name

Pager = Callable[[int, int], slice]
"""Picks what to show, given how many items there are and how many fit."""


def _first(count: int, size: int) -> slice:
    return slice(size)


def evidence(finding: Finding, results: Results, pager: Pager = _first) -> Markup:
    """Empty for a finding that `charts.finding_figure` shows instead."""
    if finding.kind == "saturated":
        return _value_bars(finding, results)
    if finding.kind == "unstable":
        return _disagreements(finding, results, pager)
    if finding.kind == "halo":
        return _correlations(results)
    by_work: dict[str, list[Excerpt]] = defaultdict(list)
    for excerpt in finding.excerpts:
        by_work[excerpt.work].append(excerpt)
    keys = list(by_work)[pager(len(by_work), 1 if finding.kind == "complaint" else 3)]
    return join(_excerpts(results, key, by_work[key]) for key in keys)


def coverage(health: Health) -> Markup:
    """The checks that found nothing, and those that could not be made."""
    unchecked = [
        tag("li", check_name(check.kind), tag("div", muted(check.message))) for check in health.unchecked
    ]
    passed = [tag("li", check_name(kind)) for kind in health.passed]
    groups = (
        (_("Checked, with no finding"), passed, "passed"),
        (_("Not checked in full"), unchecked, ""),
    )
    return join(
        tag("h5", title) + tag("ul", *items, css=f"checks {css}") for title, items, css in groups if items
    )


def _excerpts(results: Results, key: str, excerpts: list[Excerpt]) -> Markup:
    cells, rows = results.cells([key]), []
    for excerpt in excerpts:
        name = excerpt.criterion
        label = tag("span", results.rubric.label(name))
        line = pick(label, chip(cells[key, name]), css="line", work=key, criterion=name)
        rows += [
            line if name else muted(_("In the rubric")),
            tag("div", _marked(excerpt.text, excerpt.marks)),
        ]
        if excerpt.quotes:
            rows += [muted(_("In the text")), tag("div", *(tag("blockquote", q) for q in excerpt.quotes))]
    reason = tag("p", excerpts[0].reason) if excerpts[0].reason else None
    return tag("div", work_name(results.by_key[key]), reason, tag("div", *rows, css="evidence"))


def _correlations(results: Results) -> Markup:
    """The columns are numbered, so that it fits a phone."""
    matrix, rows = scores.correlations(results), []
    for index, (name, row) in enumerate(matrix.iterrows()):
        chips = [
            tag("span", two_places(r), css="chip close" if r >= scores.HALO_CORRELATION else "chip absent")
            if pd.notna(r)
            else muted("–")
            for r in row.iloc[:index]
        ]
        label = join([muted(f"{index + 1} "), results.rubric.label(str(name))])
        rows.append([label, *chips, *[""] * (len(row) - 1 - index)])
    return table(["", *range(1, len(matrix))], rows, css="scores correlations")


def _marked(text: str, marks: tuple[str, ...]) -> Markup:
    pieces = re.split(f"({'|'.join(map(re.escape, marks))})", text) if marks else [text]
    return join(tag("mark", piece) if index % 2 else piece for index, piece in enumerate(pieces))


def _value_bars(finding: Finding, results: Results) -> Markup:
    """How many works got each value, with the layer's other criteria for contrast."""
    rubric, rows = results.rubric, []
    for name in rubric.section(rubric.layers[finding.criteria[0]]).criteria:
        flagged = name in finding.criteria
        rows.append(tag("b", rubric.label(name)) if flagged else muted(rubric.label(name)))
        rows.append(tag("div", criterion_bar(results, name), css="" if flagged else "muted"))
    return tag("div", *rows, css="evidence bars")


def _disagreements(finding: Finding, results: Results, pager: Pager) -> Markup:
    """Each repeat's score, the widest spread first."""
    spread = noise.cell_spread(noise.repeats(results.verdicts)).reset_index()
    wanted = spread["criterion"].isin(finding.criteria) & spread["work"].isin(results.counted)
    spread["var"] /= spread["criterion"].map(results.rubric.scales).map(noise.point) ** 2
    widest = spread[wanted & (spread["var"] > 0)].sort_values("var", ascending=False, kind="stable")
    shown = widest.iloc[pager(len(widest), 6)]
    cells, rows = results.cells(set(shown["work"])), []
    for key, name in zip(shown["work"], shown["criterion"], strict=True):
        chips = (chip([verdict]) for verdict in cells[key, name])
        rows.append(tag("div", work_name(results.by_key[key])))
        rows.append(pick(*chips, muted(results.rubric.label(name)), css="fresh", work=key, criterion=name))
    return tag("div", *rows, css="evidence")

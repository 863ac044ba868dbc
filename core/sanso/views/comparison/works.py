"""Works × versions: each work's quality mean and distribution under each evaluation."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import pandas as pd
from markupsafe import Markup

from sanso.analysis.comparison import Comparison
from sanso.base.i18n import _
from sanso.domain import layers
from sanso.domain.evaluation import Evaluation, short_names
from sanso.domain.results import Results
from sanso.domain.scale import Labels, Scale
from sanso.domain.works import Work
from sanso.views.scores.markdown import markdown_list, markdown_table
from sanso.views.scores.markup import distribution_bar, out_of, score_chip
from sanso.views.shared import coverage
from sanso.views.shared.elements import badge, join, muted, table, tag


class Line(NamedTuple):
    work: Work
    """The one that names the line."""
    cells: Sequence[Sequence[Work]]
    """Each version's works for it."""


class WorksTable(NamedTuple):
    versions: Sequence[Evaluation]
    lines: Sequence[Line]

    def part(self, rows: slice) -> "WorksTable":
        return self._replace(lines=self.lines[rows])


def of_pairs(comparison: Comparison) -> WorksTable:
    """The largest change first."""
    lines = [Line(pair.before[0], pair) for pair, _old, _new in comparison.ranked_pairs]
    return WorksTable(comparison.sides, lines)


def one_by_one(comparison: Comparison, works: Sequence[Sequence[Work]]) -> WorksTable:
    """Some works of each side, with no partner beside them."""
    old, new = works
    lines = [*(Line(work, [[work], []]) for work in old), *(Line(work, [[], [work]]) for work in new)]
    return WorksTable(comparison.sides, lines)


def of_same_works(versions: Sequence[Evaluation]) -> WorksTable:
    """Every work that any of them judged, and then the references."""
    works = {work.key: work for version in versions for work in version.works}
    found = [version.results.by_key for version in versions]
    lines = [
        Line(work, [[judged[work.key]] if work.key in judged else [] for judged in found])
        for work in sorted(works.values(), key=lambda work: work.reference)
    ]
    return WorksTable(versions, lines)


def plain_name(work: Work) -> str:
    return ("◆ " if work.reference else "") + work.label


def as_html(found: WorksTable, name_of: Callable[[Work], object]) -> Markup:
    rows = [
        [
            name_of(line.work),
            *(
                _cell(version.results, works)
                for version, works in zip(found.versions, line.cells, strict=True)
            ),
        ]
        for line in found.lines
    ]
    return table([_("Work"), *short_names(found.versions)], rows, "versions stacked")


def as_texts(found: WorksTable) -> list[list[str]]:
    """The header, and then each line."""

    def cell(results: Results, works: Sequence[Work]) -> str:
        texts = [
            f"{layers.mean_text(row)}{out_of(scale)} ({layers.distribution_text(row)})"
            for scale, _scores, row in _means(results, works)
        ]
        return "; ".join([*texts, *_unmet(results, works)]) or "–"

    rows = [
        [
            plain_name(line.work),
            *(
                cell(version.results, works)
                for version, works in zip(found.versions, line.cells, strict=True)
            ),
        ]
        for line in found.lines
    ]
    return [[_("Work"), *short_names(found.versions)], *rows]


def as_markdown(found: WorksTable) -> str:
    sources = dict.fromkeys(version.provenance for version in found.versions)
    named = zip(short_names(found.versions), found.versions, strict=True)
    gaps = [f"{name}: {gap}" for name, version in named for gap in coverage.gaps(version)]
    return markdown_table(as_texts(found)) + "\n\n" + markdown_list([*sources, *gaps]) + "\n"


def _cell(results: Results, works: Sequence[Work]) -> Markup:
    means = [
        tag(
            "div",
            score_chip("quality", scale, scores.item()),
            muted("" if isinstance(scale, Labels) else out_of(scale)),
        )
        if len(scores) == 1  # one score has no distribution
        else tag(
            "div",
            tag("span", tag("b", layers.mean_text(row)), muted(out_of(scale)), css="figure"),
            distribution_bar("quality", scale, scores),
            css="mean",
        )
        for scale, scores, row in _means(results, works)
    ]
    return join([*means, *(badge(text, "warn") for text in _unmet(results, works))]) or muted("–")


def _means(results: Results, works: Sequence[Work]) -> Iterator[tuple[Scale, "pd.Series[float]", layers.Row]]:
    """On each scale that has any: all the scores of these works, and their mean and counts."""
    for each in results.per_quality_scale:
        scores = pd.Series(each.quality_grid.loc[[work.key for work in works]].to_numpy().ravel())
        if scores.count():
            yield (
                each.quality_scale,
                scores,
                layers.quality_by_work(scores.to_frame().T, each.quality_scale).iloc[0],
            )


def _unmet(results: Results, works: Sequence[Work]) -> list[str]:
    outcomes = results.outcomes.loc[[work.key for work in works]]
    words = {"fail": _("No"), "undecided": _("undecided")}
    return [
        f"{word}: {results.rubric.label(str(name))}"
        for outcome, word in words.items()
        for name, found in (outcomes == outcome).any().items()
        if found
    ]

"""The per-work tables as Markdown, to paste into an article or a pull request."""

import re
from collections.abc import Iterable, Sequence

from sanso.base.i18n import _
from sanso.base.markdown import INLINE_SYNTAX
from sanso.domain import layers
from sanso.domain.evaluation import Evaluation
from sanso.domain.results import Results
from sanso.domain.rubric import layer_title
from sanso.views.scores.markup import quality_title, scale_note
from sanso.views.shared import coverage

_SYNTAX = re.compile(INLINE_SYNTAX)


def score_tables(evaluation: Evaluation) -> str:
    """A table for each layer, and for each scale of the quality layer, which comes first."""
    results, rubric = evaluation.results, evaluation.rubric
    notes = [evaluation.provenance, *coverage.gaps(evaluation)]
    if any(work.reference for work in results.works):
        notes.append("◆ " + _("reference"))
    blocks = [f"# {_text(evaluation.run.name)}", markdown_list(notes)]
    for each in results.per_quality_scale:
        rows = each.quality.to_dict("index").values()
        figures = [
            [_("Quality mean"), *map(layers.mean_text, rows)],
            [_("Distribution"), *map(layers.distribution_text, rows)],
        ]
        blocks += [
            f"## {_text(quality_title(each))}",
            _text(scale_note(each.quality_scale)),
            _table(results, each.quality_grid.columns, figures),
        ]
    for layer in "requirement", "diagnostic":
        if names := rubric.names(layer):
            blocks += [f"## {layer_title(layer)}", _table(results, names)]
    return "\n\n".join(blocks) + "\n"


def _table(results: Results, names: Iterable[str], figures: Sequence[list[str]] = ()) -> str:
    titles = [("◆ " if work.reference else "") + work.label for work in results.works]
    columns = [
        [_("Work"), *titles],
        *figures,
        *([results.rubric.label(name), *score_texts(results, name)] for name in names),
    ]
    return markdown_table(list(zip(*columns, strict=True)))


def markdown_list(items: Iterable[str]) -> str:
    return "\n".join(f"- {_text(item)}" for item in items)


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header."""
    header, *body = ("| " + " | ".join(map(_text, row)) + " |" for row in rows)
    return "\n".join([header, "|---" * len(rows[0]) + "|", *body])


def score_texts(results: Results, name: str) -> list[str]:
    """Each work's score on one criterion, or why it has none."""
    layer, scale = results.rubric.layers[name], results.rubric.scales[name]
    if layer == "requirement":
        words = {"pass": _("Yes"), "fail": _("No"), "undecided": _("undecided"), "skipped": _("not run")}
        return [words[outcome] for outcome in results.outcomes[name]]
    failed = set(results.errors.loc[results.errors["criterion"] == name, "work"])
    return [
        scale.text(score) if score == score else _("error") if key in failed else _("not run")
        for key, score in results.grids[layer][name].items()
    ]


def _text(text: str) -> str:
    """A user's text stays text, and within its cell."""
    return _SYNTAX.sub(r"\\\g<0>", " ".join(text.split()))

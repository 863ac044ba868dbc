"""The report for stakeholders."""

from collections.abc import Sequence
from pathlib import Path

from sanso.store import connect
from sanso.store.evaluations import read_evaluation
from sanso.store.runs import get_run
from sanso.views.report.contents import Disclosure
from sanso.workflows import report as _report


def report(
    evaluation: str,
    other: str | None = None,
    *,
    output: str | Path,
    language: str | None = None,
    texts: bool = True,
    quotes: bool = True,
    reference_texts: bool = False,
    pair_on: Sequence[str] | None = None,
    tracking_uri: str | None = None,
) -> Path:
    """Write one HTML file about an evaluation, or about `other` against it as the baseline.

    `language` is `en` or `ja`, and defaults to the rubric's. `quotes=False` leaves out rationales too.
    """
    path, store = _report.check_destination(output), connect(tracking_uri)
    first = read_evaluation(store, get_run(store, evaluation))
    second = read_evaluation(store, get_run(store, other)) if other else None
    html = _report.report(
        store,
        first,
        second,
        language=language or (second or first).rubric.language,
        disclosure=Disclosure(texts, quotes, reference_texts),
        pair_on=list(pair_on or ()),
    )
    _report.save(html, path)
    return path

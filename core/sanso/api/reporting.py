"""The report for stakeholders."""

from collections.abc import Sequence
from pathlib import Path

from sanso.store import connect
from sanso.views.report.contents import Disclosure
from sanso.workflows import report as _report
from sanso.workflows.browsing import open_evaluation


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
    """Write one HTML file about an evaluation, or about two side by side.

    Args:
        evaluation: An evaluation's run id or URL.
        other: A later evaluation, to set against the first.
        output: The file to write, ending in `.html`.
        language: `en` or `ja`. By default the rubric's.
        texts: Include the texts of the works shown. Without them, quotes and rationales are left out too.
        quotes: Include the judge's quotes and rationales.
        reference_texts: With the texts, include those of references.
        pair_on: The fields on which works pair up. By default their inputs.
        tracking_uri: Which MLflow. By default MLFLOW_TRACKING_URI, or else the embedded store.
    """
    path, store = _report.check_destination(output), connect(tracking_uri)
    first = open_evaluation(store, evaluation)
    second = open_evaluation(store, other) if other else None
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

"""Gathering what a report says, and saving it."""

import random
import uuid
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from sanso.analysis.health import examine
from sanso.base.errors import SansoError
from sanso.base.i18n import LANGUAGES, _, speaking
from sanso.domain.evaluation import Evaluation
from sanso.domain.results import Results, remembered
from sanso.domain.rubric import Rubric, from_yaml
from sanso.store import Store, registry
from sanso.store.connection import NotFound
from sanso.store.frozen import load_frozen
from sanso.views.report.contents import Contents, Disclosure, HumanCheck, with_titles, without_credentials
from sanso.views.report.document import document, standalone
from sanso.workflows.annotations import Annotations
from sanso.workflows.calibration import calibration_of
from sanso.workflows.comparison import compare

MOST_EXAMINED = 1000
"""The health checks read every rationale, and more works than this tell them nothing new."""


def report(
    store: Store,
    evaluation: Evaluation,
    other: Evaluation | None = None,
    *,
    language: str,
    disclosure: Disclosure,
    pair_on: list[str] | None = None,
    rivals: int = 1,
    annotations_by_run: Mapping[str, Annotations] | None = None,
) -> str:
    """The HTML of a report on one evaluation, or on `other` against it. It writes nothing.

    `annotations_by_run` spares reading the evaluations' ratings again.
    """
    if language not in LANGUAGES:
        raise SansoError(_("The language is one of: {known}.", known=", ".join(LANGUAGES)))
    evaluation.require_placed()
    with speaking(language):
        sides = [without_credentials(side.in_current_language()) for side in (evaluation, other) if side]
        comparison = compare(sides[0], sides[1], pair_on, rivals) if other else None
        subject = with_titles(sides[-1])
        # Ratings of the earlier version vouch for the judge too, if it is the same judge.
        rated = sides[::-1] if comparison and comparison.comparable else sides[-1:]
        whole = (other or evaluation).in_current_language().results
        examined = _sample(whole) or whole
        contents = Contents(
            subject,
            comparison,
            examine(examined, subject.results),
            len(examined.works),
            _human_check(store, rated, annotations_by_run or {}),
            {side.rubric.digest: saved for side in sides if (saved := _saved_as(store, side.rubric))},
            disclosure,
        )
        return document(contents)


def file_content(html: str) -> bytes:
    """A report that needs no dashboard and no network."""
    return standalone(html).encode(errors="replace")


def check_destination(output: str | Path) -> Path:
    """Before the slow part. The suffix keeps a slip from overwriting a table or a rubric."""
    path = Path(output).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise SansoError(_("The report is a web page, so its name must end in .html."))
    return path


def save(html: str, path: Path) -> None:
    """An earlier report stays whole until the new one is."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(file_content(html))
        partial.replace(path)
    except OSError as error:
        with suppress(OSError):
            partial.unlink()
        raise SansoError(_("Cannot write {path}: {cause}.", path=path, cause=error.strerror)) from None


def _human_check(
    store: Store, sides: list[Evaluation], annotations_by_run: Mapping[str, Annotations]
) -> HumanCheck | None:
    """The agreement over the most works: from today's ratings, or from when the judge was frozen."""
    today = [
        (side.run.name, figures)
        for side in sides
        if (figures := calibration_of(store, side, annotations_by_run.get(side.run.id)))
    ]
    checks = [
        HumanCheck(_("These are ratings of the works in {name}.", name=name), figures)
        for name, figures in today
    ]
    for name in dict.fromkeys(side.judge.frozen_as for side in sides if side.judge.frozen_as):
        with suppress(NotFound):
            if kept := load_frozen(store, name).calibration:
                checks.append(
                    HumanCheck(_("Measured when the judge was frozen as {name}.", name=name), dict(kept))
                )
    best = max(checks, key=lambda check: check.figures["works"], default=None)
    return best._replace(estimates=today) if best else None


@remembered
def _sample(results: Results) -> Results | None:
    """None if there are few enough. References are drawn apart, so that a few are never missed."""
    groups = [[work for work in results.works if work.reference == kind] for kind in (False, True)]
    if max(map(len, groups)) <= MOST_EXAMINED:
        return None  # and not `results`, which would then be remembered for ever
    works = [
        work for group in groups for work in random.Random(0).sample(group, min(len(group), MOST_EXAMINED))
    ]
    verdicts = results.verdicts[results.verdicts["work"].isin([work.key for work in works])]
    return Results(results.rubric, works, verdicts)


def _saved_as(store: Store, rubric: Rubric) -> str | None:
    for version in registry.list_versions(store, rubric.name):
        with suppress(SansoError):  # a prompt of the same name is no rubric
            if from_yaml(version.text).digest == rubric.digest:
                return str(version)
    return None

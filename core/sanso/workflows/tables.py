"""Ratings and scores in and out as tables."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from sanso.base import settings
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge
from sanso.domain.links import targets
from sanso.domain.ratings import RATE_ORDER, Rating, criterion_rated
from sanso.domain.rubric import Rubric
from sanso.domain.runs import Run
from sanso.domain.scale import ONE_TO_FIVE, YES_NO, Value
from sanso.domain.verdicts import Verdict
from sanso.domain.works import loose
from sanso.files.export import require_fit_for_excel as require_fit_for_excel
from sanso.files.export import to_csv as to_csv
from sanso.files.export import to_excel as to_excel
from sanso.files.scores import Table, read_ratings, read_scores
from sanso.judging.plan import run_checks
from sanso.store import Store
from sanso.store.evaluations import judge_of, write_evaluation
from sanso.store.ratings import save_all
from sanso.store.runs import list_runs
from sanso.workflows.annotations import Annotations
from sanso.workflows.scores import score_table
from sanso.workflows.works import Source

RATING_COLUMNS = ["work_id", "reference", "rater", "criterion", "score", "note", "time"]


class ImportedRatings(NamedTuple):
    ratings: int
    unchanged: int
    """Of those, how many were there already."""
    skipped: int
    unknown_criteria: list[str]
    """Not in the rubric that the run was last judged with. They count once a rubric has them."""

    @property
    def summary(self) -> str:
        text = _(
            "Ratings: {ratings:,} · already there: {unchanged:,} · rows left out: {skipped:,}",
            **self._asdict(),
        )
        if self.unknown_criteria:
            text += " · " + _("Not in the run's rubric: {names}", names=", ".join(self.unknown_criteria))
        return text


class ImportedScores(NamedTuple):
    run_id: str
    scores: int
    skipped: int


def import_ratings(
    store: Store,
    source: Source,
    path: Path,
    progress: Progress,
    *,
    rubric: Rubric | None = None,
    random_sample: bool = False,
    skip_unknown: bool = False,
    encoding: str | None = None,
) -> ImportedRatings:
    """Without a `rubric`, the scales are those that the run was last judged on."""
    settings.require_writable()
    rubric = rubric or last_rubric(store, source.run)
    table = read_ratings(path, source.works, rubric, skip_unknown, encoding)
    return save_ratings(store, source, table, rubric, progress, random_sample=random_sample)


def save_ratings(
    store: Store,
    source: Source,
    table: Table[Rating],
    rubric: Rubric | None,
    progress: Progress,
    *,
    random_sample: bool,
) -> ImportedRatings:
    annotations = Annotations(store, source.run, source.works)
    stored = {rating.slot: rating for rating in annotations.ratings}
    sample = source.run.id if random_sample else ""

    def is_there(rating: Rating) -> bool:
        old = stored.get(rating.slot)
        # An export of Rate's ratings that is imported again must not end their being a sample.
        return bool(
            old
            and (old.value, old.note) == (rating.value, rating.note)
            and old.ends in ((), rating.ends)
            and (old.sample == sample or (old.sample == RATE_ORDER and not sample))
        )

    if new := [rating._replace(sample=sample) for rating in table.items if not is_there(rating)]:
        save_all(store, source.run, [work.key for work in source.works], new, progress)
    names = {rating.criterion for rating in table.items}
    unknown = (
        sorted(names.difference(targets(rubric), annotations.links)) if rubric and rubric.criteria else []
    )
    return ImportedRatings(len(table.items), len(table.items) - len(new), table.skipped, unknown)


def import_scores(
    store: Store,
    source: Source,
    path: Path,
    rubric: Rubric,
    model: str | None = None,
    skip_unknown: bool = False,
    progress: Progress | None = None,
    encoding: str | None = None,
) -> ImportedScores:
    """Another tool's verdicts, as an evaluation. Code checks that the file lacks are run here."""
    verdicts, skipped = read_scores(path, source.works, rubric, skip_unknown, encoding)
    progress, model = progress or Progress(), (model or "").strip() or path.stem
    cells: dict[str, dict[str, list[Verdict]]] = defaultdict(lambda: defaultdict(list))
    for verdict in sorted(verdicts, key=lambda verdict: verdict.repeat):
        cell = cells[verdict.work][verdict.criterion]
        cell.append(verdict._replace(repeat=len(cell)))  # files number their repeats from 0 or from 1
    works = [work for work in source.works if not work.reference or work.key in cells]
    repeats = max(len(cell) for by_criterion in cells.values() for cell in by_criterion.values())
    progress.to_save = len(works)

    def said() -> Iterator[list[Verdict]]:
        for work in works:
            progress.raise_if_cancelled()
            checks = [check for check in run_checks(rubric, work) if check.criterion not in cells[work.key]]
            yield checks + [verdict for cell in cells[work.key].values() for verdict in cell]
            progress.saved += 1

    run = write_evaluation(
        store,
        source.contents,
        Judge(rubric, model, source.inputs),
        works,
        said(),
        origin="imported",
        repeats=repeats,
        name=f"{source.run.name} · {model}",
    )
    return ImportedScores(run.id, len(verdicts), skipped)


def scores_for_export(evaluation: Evaluation) -> pd.DataFrame:
    """In the columns that `import_scores` reads, with where the verdicts came from."""
    table = score_table(evaluation).drop(columns="scale").rename(columns={"value": "score"})
    return table.assign(evidence=table["evidence"].map("\n".join), source=evaluation.provenance)


def rating_table(annotations: Annotations, rubric: Rubric | None = None) -> pd.DataFrame:
    """Each rater's latest ratings, in the columns that `import_ratings` reads, under `rubric`'s names."""
    latest: dict[tuple[str, ...], Rating] = {}
    for rating in sorted(annotations.ratings, key=lambda rating: rating.time):
        name = criterion_rated(rubric, rating.lineage) if rubric else None
        rating = rating._replace(criterion=name or rating.criterion, formerly=())
        latest[rating.slot] = rating
    by_work = defaultdict(list)
    for rating in sorted(latest.values(), key=lambda rating: (loose(rating.rater), rating.criterion)):
        by_work[rating.work].append(rating)
    rows = [
        (
            work.id,
            work.reference,
            rating.rater,
            rating.criterion,
            _on_its_scale(rating, rubric),
            rating.note,
            datetime.fromtimestamp(rating.time / 1000, UTC).isoformat(timespec="seconds"),
        )
        for work in annotations.works
        for rating in by_work[work.key]
    ]
    return pd.DataFrame(rows, columns=RATING_COLUMNS, dtype=object)


def _on_its_scale(rating: Rating, rubric: Rubric | None) -> Value:
    """MLflow's UI stores `True` or `"4"` for what Sanso writes as `yes` or `4`."""
    scales = (
        [rubric.scales[rating.criterion]]
        if rubric and rating.criterion in rubric.scales
        else [YES_NO, ONE_TO_FIVE]
    )
    return next((value for scale in scales if (value := scale.read(rating.value)) is not None), rating.value)


def last_rubric(store: Store, run: Run) -> Rubric | None:
    for other in list_runs(store, run.experiment_id):
        if other.kind == "evaluation" and other.source_id == run.source_id and not other.incomplete:
            return judge_of(other).rubric
    return None

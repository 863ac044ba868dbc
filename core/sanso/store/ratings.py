"""Reading and writing what people say. It goes on original traces, and is read from their copies too."""

import time
import uuid
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache
from typing import Any

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.expectations import Expectation
from sanso.domain.ratings import Audit, Rating
from sanso.domain.rubric import Rubric
from sanso.domain.runs import Run
from sanso.store import private
from sanso.store.annotations import IMPORT, Annotation, from_assessment, to_assessment
from sanso.store.connection import AT_ONCE, NotFound, Store, batches, reads, writes
from sanso.store.evaluations import judge_of
from sanso.store.records import Record, reader
from sanso.store.runs import list_runs, set_notes
from sanso.store.traces import trace_infos

_PENDING = "sanso.unfinished_import."
_BATCH = 100
_LONGEST_IMPORT_MS = 6 * 3600 * 1000


@reads
def read_annotations(store: Store, run: Run, keys: Collection[str], copies: bool) -> list[Annotation]:
    """Everything said of these works, on their originals and on the `copies` in the run's evaluations."""

    @cache
    def unfinished(batch: str) -> bool:
        run_id, _slash, name = batch.partition("/")
        with suppress(NotFound):
            return _PENDING + name in reads(lambda store: store.client.get_run(run_id))(store).data.tags
        return False

    def said_on(info: Record, key: str, rubric: Rubric | None) -> Iterator[Annotation]:
        for assessment in info.assessments:
            batch = assessment.metadata.get(IMPORT)
            if (said := from_assessment(assessment, key, rubric)) and not (batch and unfinished(batch)):
                yield said

    def touched(evaluation: Run) -> list[Record]:
        infos = (info for page in trace_infos(store, evaluation, people_only=True) for info in page)
        return [info for info in infos if any(assessment.is_human for assessment in info.assessments)]

    evaluations = [
        other
        for other in (list_runs(store, run.experiment_id) if copies else ())
        if other.source_id == run.source_id and other.kind == "evaluation" and not other.incomplete
    ]
    wanted = set(keys)
    found = [said for info in reader(store).by_id(list(keys)) for said in said_on(info, info.trace_id, None)]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for evaluation, infos in zip(evaluations, pool.map(touched, evaluations), strict=True):
            rubric = _rubric_of(evaluation) if infos else None
            for info in infos:
                if (key := info.trace_metadata.get("sanso.original", "")) in wanted:
                    found += said_on(info, key, rubric)
    return found


@writes
def save(store: Store, said: Sequence[Rating | Audit]) -> list[Annotation]:
    """Write ratings or audits of one work. MLflow's UI shows each as an override of the one it replaces."""
    if not said:
        return []
    earlier = {}
    for assessment in (each for info in reader(store).by_id([said[0].work]) for each in info.assessments):
        if isinstance(old := from_assessment(assessment, said[0].work), Rating | Audit):
            # An import may yet be rolled back, so nothing may depend on its ratings.
            earlier[old.slot] = None if IMPORT in assessment.metadata else assessment.assessment_id
    saved: list[Annotation] = []
    for item in said:
        saved.append(stamped := item._replace(time=_now()))
        assessment = to_assessment(stamped)
        assessment.overrides = earlier.get(item.slot)
        private.add_assessment(store, assessment)
    return saved


@writes
def save_all(
    store: Store, run: Run, keys: Sequence[str], ratings: Sequence[Rating], progress: Progress
) -> None:
    """All or nothing. Until every rating has been counted, a tag on the run tells readers to skip them.

    `keys` are all the works on which an import that was killed may have left ratings.
    """
    _remove_leftovers(store, run, keys, {rating.slot for rating in ratings})
    name, now = uuid.uuid4().hex[:12], _now()
    batch, by_work = f"{run.id}/{name}", defaultdict(list)
    for rating in ratings:
        by_work[rating.work].append(to_assessment(rating._replace(time=now), batch))
    progress.to_save = len(by_work)

    def written() -> list[tuple[str, str]]:
        return [
            (info.trace_id, assessment.assessment_id)
            for info in reader(store).by_id(list(by_work))
            for assessment in info.assessments
            if assessment.metadata.get(IMPORT) == batch
        ]

    store.client.set_tag(run.id, _PENDING + name, now, synchronous=True)
    try:
        for info in _infos(store, list(by_work)):
            progress.raise_if_cancelled()
            _add(store, info, by_work[info.trace_id])
            progress.saved += 1
        if len(written()) != len(ratings):
            raise SansoError(_("MLflow did not keep every rating, so none was imported. Run this again."))
    except BaseException:
        with suppress(Exception):  # MLflow itself may be what failed; the tag then keeps hiding them
            for trace_id, assessment_id in written():
                private.delete_assessment(store, trace_id, assessment_id)
        raise
    store.client.delete_tag(run.id, _PENDING + name)
    set_notes(store, run.id, {"ratings_imported": name})  # tells dashboards to read the ratings again


@writes
def add_expectation(store: Store, expectation: Expectation) -> Expectation:
    return expectation._replace(id=private.add_assessment(store, to_assessment(expectation)))


@writes
def remove_expectation(store: Store, expectation: Expectation) -> None:
    private.delete_assessment(store, expectation.work, expectation.id)


def _remove_leftovers(store: Store, run: Run, keys: Sequence[str], slots: set[tuple[str, ...]]) -> None:
    """Those of unfinished imports that this one repeats, or that began too long ago to be still running.

    Their tags stay, so that one which is running after all remains hidden until it fails its count.
    """
    began = {
        f"{run.id}/{tag.removeprefix(_PENDING)}": int(value) if value.isdecimal() else 0
        for tag, value in store.client.get_run(run.id).data.tags.items()
        if tag.startswith(_PENDING)
    }
    ended = {batch for batch, at in began.items() if _now() - at > _LONGEST_IMPORT_MS}
    left = defaultdict(list)
    for info in reader(store).by_id(keys) if began else ():
        for assessment in info.assessments:
            if (batch := assessment.metadata.get(IMPORT, "")) in began:
                left[batch].append((info.trace_id, assessment.assessment_id))
                said = from_assessment(assessment, info.trace_id)
                if isinstance(said, Rating) and said.slot in slots:
                    ended.add(batch)
    for batch in ended:
        for trace_id, assessment_id in left[batch]:
            private.delete_assessment(store, trace_id, assessment_id)


def _add(store: Store, info: Any, assessments: list[Any]) -> None:
    if "sanso.format" in info.trace_metadata:
        # Sending a trace again merges in its assessments in one call. That is only done to Sanso's own.
        private.send_trace(store, replace(info, tags={}, assessments=assessments))
        return
    for assessment in assessments:
        private.add_assessment(store, assessment)


def _infos(store: Store, trace_ids: list[str]) -> Iterator[Any]:
    """MLflow's own objects, which can be sent back to it."""
    for batch in batches(trace_ids, _BATCH):
        yield from private.trace_infos(store, batch)


def _rubric_of(evaluation: Run) -> Rubric | None:
    with suppress(SansoError):  # a newer Sanso's rubric
        return judge_of(evaluation).rubric
    return None


def _now() -> int:
    return time.time_ns() // 1_000_000

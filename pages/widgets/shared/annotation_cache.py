"""A run's ratings, read once and shared by every tab, so that raters see each other's at once."""

import threading
import time
from functools import lru_cache, partial

import streamlit as st
from cachetools import LRUCache

from pages.widgets.shared import data, state
from pages.widgets.shared.loading import Reads
from sanso.analysis.calibration import Calibration
from sanso.base.i18n import _, current
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.workflows.annotations import Annotations
from sanso.workflows.works import Source

_QUICK_COPIES = 500
_annotations: LRUCache[tuple[str, str], tuple[object, Annotations]] = LRUCache(16)
_lock = threading.Lock()
_reading: Reads[Annotations] = Reads(16)


def of(source: Source, fresh: bool = True, whole: bool = True) -> Annotations:
    """Read again after Refresh or an import, and if `fresh` also once in each new or reloaded tab.

    Unless it must be `whole`, large evaluations are not searched for ratings given in MLflow's UI.
    """
    store, run = state.store(), source.run
    opened = st.session_state.setdefault("opened-at", time.monotonic())
    # Refresh reads the works anew, and works compare by identity.
    version = (
        source.contents.works,
        [part.run.id for part in source.attached],
        run.notes.get("ratings_imported"),
        run.notes.get("links"),
    )
    key = store.address, run.id

    def known() -> tuple[object, Annotations | None]:
        with _lock:
            return _annotations.get(key, (None, None))

    def read(copies: bool, _progress: Progress) -> Annotations:
        if annotations := known()[1]:
            annotations.read(
                run, source.works, copies
            )  # in place, because other tabs are about to write to it
        else:
            annotations = Annotations(store, run, source.works, copies)
        with _lock:
            annotations = _annotations.get(key, (None, annotations))[1]
            _annotations[key] = version, annotations
        return annotations

    while True:  # a read that another tab began may be too old, or not whole
        read_for, annotations = known()
        is_recent = annotations and read_for == version and (annotations.read_at > opened or not fresh)
        if annotations and is_recent and (annotations.has_copies or not whole):
            return annotations
        copies = whole or sum(other.size for other in data.evaluations_of(run)) <= _QUICK_COPIES
        _reading.get(key, partial(read, copies), _("Reading the ratings…"))
        _reading.forget(key)


def at_hand(source: Source) -> Annotations:
    """For the tuning loop, which must not wait."""
    return of(source, fresh=False, whole=False)


def calibration(evaluation: Evaluation, annotations: Annotations) -> Calibration:
    return _calibration(evaluation, annotations, annotations.revision, current())


@lru_cache(maxsize=4)
def _calibration(
    evaluation: Evaluation, annotations: Annotations, revision: int, language: str
) -> Calibration:
    return annotations.calibration(evaluation.results)

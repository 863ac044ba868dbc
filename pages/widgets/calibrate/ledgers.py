"""A run's ratings, read once and shared by every tab, so that raters see each other's at once."""

import threading
import time
from functools import lru_cache, partial

import streamlit as st
from cachetools import LRUCache

from core.actions.calibration import Calibration
from core.actions.ratings import Ledger
from core.actions.works import Source
from core.evaluation import Evaluation
from core.i18n import _, current
from core.tasks import Progress

from .. import data, state
from ..loading import Reads

_QUICK_COPIES = 500
_ledgers: LRUCache[tuple[str, str], tuple[object, Ledger]] = LRUCache(16)
_lock = threading.Lock()
_reading: Reads[Ledger] = Reads(16)


def of(source: Source, fresh: bool = True, whole: bool = True) -> Ledger:
    """Read again after Refresh or an import, and if `fresh` also once in each new or reloaded tab.

    Unless it must be `whole`, large evaluations are not searched for ratings given in MLflow's UI.
    """
    store, run = state.store(), source.run
    opened = st.session_state.setdefault("opened-at", time.monotonic())
    # Refresh reads the works anew, and works compare by identity.
    version = source.contents.works, [part.run.id for part in source.attached], run.note("ratings_imported")
    key = store.address, run.id

    def known() -> tuple[object, Ledger | None]:
        with _lock:
            return _ledgers.get(key, (None, None))

    def read(copies: bool, _progress: Progress) -> Ledger:
        if ledger := known()[1]:
            ledger.read(run, source.works, copies)  # in place, because other tabs are about to write to it
        else:
            ledger = Ledger(store, run, source.works, copies)
        with _lock:
            ledger = _ledgers.get(key, (None, ledger))[1]
            _ledgers[key] = version, ledger
        return ledger

    while True:  # a read that another tab began may be too old, or not whole
        read_for, ledger = known()
        is_recent = ledger and read_for == version and (ledger.read_at > opened or not fresh)
        if ledger and is_recent and (ledger.has_copies or not whole):
            return ledger
        copies = whole or sum(other.size for other in data.evaluations_of(run)) <= _QUICK_COPIES
        _reading.get(key, partial(read, copies), _("Reading the ratings…"))
        _reading.forget(key)


def at_hand(source: Source) -> Ledger:
    """For the tuning loop, which must not wait."""
    return of(source, fresh=False, whole=False)


def calibration(evaluation: Evaluation, ledger: Ledger) -> Calibration:
    return _calibration(evaluation, ledger, ledger.revision, current())


@lru_cache(maxsize=4)
def _calibration(evaluation: Evaluation, ledger: Ledger, revision: int, language: str) -> Calibration:
    return Calibration(evaluation.results, ledger)

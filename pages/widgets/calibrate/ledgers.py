"""A run's ratings, read once and shared by every tab, so that raters see each other's at once."""

import threading
import time
from functools import lru_cache

import streamlit as st
from cachetools import LRUCache

from core.actions.calibration import Calibration
from core.actions.ratings import Ledger
from core.actions.works import Source
from core.evaluation import Evaluation
from core.i18n import _, current

from .. import data, state

_QUICK_COPIES = 500
_ledgers: LRUCache[tuple[str, str], tuple[object, Ledger]] = LRUCache(16)
_lock = threading.Lock()


def of(source: Source, fresh: bool = True, whole: bool = True) -> Ledger:
    """Read again after Refresh or an import, and if `fresh` also once in each new or reloaded tab.

    Unless it must be `whole`, large evaluations are not searched for ratings given in MLflow's UI.
    """
    store, run = state.store(), source.run
    opened = st.session_state.setdefault("opened-at", time.time())
    # Refresh reads the works anew, and works compare by identity.
    version = source.contents.works, [part.run.id for part in source.attached], run.note("ratings_imported")
    with _lock:
        known, ledger = _ledgers.get((store.address, run.id), (None, None))
    if (
        ledger
        and known == version
        and (ledger.has_copies or not whole)
        and (ledger.read_at > opened or not fresh)
    ):
        return ledger
    copies = whole or sum(other.size for other in data.evaluations_of(run)) <= _QUICK_COPIES
    with st.spinner(_("Reading the ratings…")):
        if ledger:
            ledger.read(run, source.works, copies)  # in place, because other tabs are about to write to it
        else:
            ledger = Ledger(store, run, source.works, copies)
        with _lock:
            ledger = _ledgers.get((store.address, run.id), (None, ledger))[1]
            _ledgers[store.address, run.id] = version, ledger
    return ledger


def at_hand(source: Source) -> Ledger:
    """For the tuning loop, which must not wait."""
    return of(source, fresh=False, whole=False)


def calibration(evaluation: Evaluation, ledger: Ledger) -> Calibration:
    return _calibration(evaluation, ledger, ledger.revision, current())


@lru_cache(maxsize=4)
def _calibration(evaluation: Evaluation, ledger: Ledger, revision: int, language: str) -> Calibration:
    return Calibration(evaluation.results, ledger)

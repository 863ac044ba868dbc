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

from .. import state

_ledgers: LRUCache[tuple[str, str], tuple[object, Ledger]] = LRUCache(8)
_lock = threading.Lock()


def of(source: Source, fresh: bool = True) -> Ledger:
    """Read again after Refresh or an import. If `fresh`, also once in each new or reloaded tab."""
    store, opened = state.store(), st.session_state.setdefault("opened-at", time.time())
    # Refresh reads the works anew, and works compare by identity.
    version = (
        source.contents.works,
        [part.run.id for part in source.attached],
        source.run.note("ratings_imported"),
    )
    with _lock:
        known, ledger = _ledgers.get((store.address, source.run.id), (None, None))
    if ledger is None or known != version or (fresh and ledger.read_at < opened):
        with st.spinner(_("Reading the ratings…")):
            ledger = Ledger(store, source.run, source.works)
        with _lock:
            _ledgers[store.address, source.run.id] = version, ledger
    return ledger


def calibration(evaluation: Evaluation, ledger: Ledger) -> Calibration:
    return _calibration(evaluation, ledger, ledger.revision, current())


@lru_cache(maxsize=4)
def _calibration(evaluation: Evaluation, ledger: Ledger, revision: int, language: str) -> Calibration:
    return Calibration(evaluation.results, ledger)

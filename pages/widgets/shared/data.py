"""What pages read from MLflow, cached until it changes."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st

from pages.widgets.shared import notices, state
from pages.widgets.shared.loading import Reads
from sanso.base import i18n, settings
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.runs import Run
from sanso.domain.works import Work
from sanso.workflows import browsing, drafting
from sanso.workflows.browsing import NotFound, RunContents, Store, read_evaluation, read_works
from sanso.workflows.works import Source, open_source, source_run

FIRST_WORKS = 20
# More works than these take a second or longer to read.
_MANY_ON_A_SERVER, _MANY_IN_A_DATABASE = 200, 2000
_contents: Reads[RunContents] = Reads(12, seconds=900)
_evaluations: Reads[Evaluation] = Reads(16)


def epoch() -> float:
    """Part of the key of cached lists, so that a reload or `refresh` gets new ones."""
    started: float = st.session_state.setdefault("epoch", time.time())
    return started


def refresh() -> None:
    st.session_state["epoch"] = time.time()


def reread_everything() -> None:
    """For changes that leave no mark on a run, such as an override in MLflow's UI."""
    refresh()
    _contents.clear()
    _evaluations.clear()


def experiments() -> dict[str, str]:
    return _experiments(state.store(), state.store().address, epoch())


def runs_in(experiment_id: str) -> list[Run]:
    """Newest first, evaluations included."""
    return _runs(state.store(), state.store().address, experiment_id, epoch())


def sources_in(experiment_id: str) -> list[Run]:
    """The runs that hold works of their own. An evaluation stands in for a source that was deleted."""
    found = runs_in(experiment_id)
    ids = {run.id for run in found}
    return [
        run for run in found if run.source_id == run.id or (run.source_id not in ids and not run.incomplete)
    ]


def evaluations_of(run: Run) -> list[Run]:
    """Newest first, except that the sample leads with its main one."""
    found = [
        r
        for r in runs_in(run.experiment_id)
        if r.is_evaluation and not r.incomplete and run.id in (r.id, r.source_id)
    ]
    return [r for r in found if not r.is_sample] + [r for r in reversed(found) if r.is_sample]


def trace_count(run: Run) -> int:
    return _count(state.store(), run, run.id, epoch())


def prompts_of(run: Run) -> list[str]:
    return run.prompts if run.prompts or run.kind else _prompts(state.store(), run, run.id, epoch())


def resolve_run() -> Run | None:
    """Look up the chosen run, or a sensible one. Called once per redraw; pages then use `current_run`."""
    store = state.store()
    st.session_state["run"] = None
    linked = state.chosen("run") or state.chosen("evaluation")
    if run_id := linked or drafting.recall(f"run {store.name}", user=state.user()):
        try:
            picked = browsing.get_run(store, run_id)
        except NotFound as error:
            if linked:
                notices.warn(str(error))
                state.choose_run(None)
                return None
        else:
            return _use(source_run(store, picked), picked)
    first = _first_run()
    return _use(source_run(store, first), first) if first else None


def current_run() -> Run | None:
    run: Run | None = st.session_state.get("run")
    return run


def require_run() -> Run:
    if run := current_run():
        return run
    if settings.read_only():
        st.info(_("Pick a run on the Runs page."))
    else:
        st.info(_("Pick a run, or import some works, on the Runs page."))
    st.page_link("pages/runs.py", label=_("Go to Runs"), icon=":material/arrow_forward:")
    raise NothingToShow


def source(run: Run, meanwhile: Callable[[list[Work]], None] | None = None) -> Source:
    """`meanwhile` draws the first works of a large run of traces, until all of it has been read."""
    place = st.empty() if meanwhile else None

    def read(store: Store, part: Run) -> RunContents:
        # A run that Sanso wrote only ever loses traces, so it is counted less often.
        size = trace_count(part) if part.size else browsing.count_traces(store, part)
        key = _version(store, part, size, part.notes.get("corrected"))
        is_slow = part.id == run.id and size > _MANY_ON_A_SERVER and part.kind in (None, "selection")
        if meanwhile and place and is_slow and not _contents.has(key):
            with place.container():
                meanwhile(read_works(store, part, first=FIRST_WORKS).works)
        return replace(
            _contents.get(key, partial(read_works, store, part), _("Reading the works…"), size), run=part
        )

    found = open_source(state.store(), run, read=read)
    if place:
        place.empty()
    return found


def evaluation(run_id: str, meanwhile: Callable[[Evaluation], None] | None = None) -> Evaluation:
    """`meanwhile` draws the first works of a large evaluation, until all of it has been read."""
    store = state.store()
    run = browsing.get_run(store, run_id)
    size = run.size or browsing.count_traces(store, run)
    key = (
        _version(store, run, size, [run.notes.get(note) for note in ("layers", "values", "references")]),
        i18n.current(),
    )
    is_slow = run.size > (_MANY_IN_A_DATABASE if store.is_database else _MANY_ON_A_SERVER)
    place = None
    if meanwhile and is_slow and not _evaluations.has(key):
        with (place := st.empty()).container():
            meanwhile(read_evaluation(store, run, first=FIRST_WORKS))
    found = _evaluations.get(key, partial(read_evaluation, store, run), _("Reading the verdicts…"), size)
    if place:
        place.empty()
    return found


class NothingToShow(Exception):
    """Ends a page after its empty state."""


def _use(run: Run, picked: Run) -> Run:
    state.choose(run=run.id, **({"evaluation": picked.id} if picked.id != run.id else {}))
    st.session_state["run"] = run
    return run


def _first_run() -> Run | None:
    """The sample in the reader's language, or else the newest run that has traces."""
    recent = [run for experiment_id in list(experiments())[:5] for run in sources_in(experiment_id)[:10]]
    samples = [run for run in recent if run.notes.get("sample") == i18n.current() and run.kind == "works"]
    own = (run for run in recent if not (run.is_sample or run.incomplete) and trace_count(run))
    return next(own, None) or (samples[-1] if samples else None)


def _version(store: Store, run: Run, size: int, note: object) -> tuple[object, ...]:
    return store.address, run.id, run.status, size, repr([note, run.notes.get("fields")])


@st.cache_resource(ttl=60, show_spinner=False)
def _experiments(_store: Store, address: str, epoch: float) -> dict[str, str]:
    return browsing.list_experiments(_store)


@st.cache_resource(ttl=60, max_entries=50, show_spinner=False)
def _runs(_store: Store, address: str, experiment_id: str, epoch: float) -> list[Run]:
    return browsing.list_runs(_store, experiment_id)


@st.cache_resource(ttl=60, show_spinner=False)
def _count(_store: Store, _run: Run, run_id: str, epoch: float) -> int:
    return browsing.count_traces(_store, _run)


@st.cache_resource(ttl=600, show_spinner=False)
def _prompts(_store: Store, _run: Run, run_id: str, epoch: float) -> list[str]:
    return browsing.first_trace_prompts(_store, _run)

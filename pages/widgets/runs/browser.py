"""Finding a run."""

import streamlit as st
from markupsafe import Markup

from pages.widgets.shared import actions, controls, data, state, view
from sanso.base import settings
from sanso.base.i18n import _, ngettext
from sanso.domain.runs import Run
from sanso.views.runs.markup import number
from sanso.views.shared.elements import badge, join, muted, pick, table, table_row
from sanso.workflows.browsing import get_run, run_id_in

PAGE = 8


def draw() -> None:
    current, experiments = data.current_run(), data.experiments()
    experiment = state.chosen("experiment") or (
        current.experiment_id if current else next(iter(experiments), None)
    )
    left, right = st.columns([2, 3])
    with left:
        controls.select(
            _("Experiment"),
            "experiment",
            experiments,
            experiment,
            lambda picked: state.choose(experiment=picked),
        )
    key = f"find-run {experiment} {st.session_state.get('pasted-runs', 0)}"
    query = right.text_input(
        _("Find a run"),
        key=key,
        icon=":material/search:",
        placeholder=_("Name, date or prompt; or paste a run id or an MLflow URL"),
    )
    actions.watch(key, query, _open_if_pasted)
    if experiment is None:
        _nothing(_("This MLflow has no experiments yet."), _("Import some works to begin."))
        return
    words = query.casefold().split()
    runs = data.sources_in(experiment)
    found = [run for run in runs if all(word in _searchable(run, len(runs)) for word in words)]
    if not found:
        _nothing(
            _("No run here matches. Try another experiment."),
            _("You can also select its traces, or import works."),
        )
        return
    place = st.container()
    rows = [
        _row(run, run.id == state.chosen("run")) for run in found[controls.page_of(len(found), PAGE, "runs")]
    ]
    with place:
        header = [_("Run"), _("Date"), _("Works"), _("Prompt version"), _("Judged")]
        view.html(table(header, rows, "listing"), "runs", lambda choice: state.choose_run(choice["run"]))


def _nothing(found: str, if_writable: str) -> None:
    st.info(found if settings.read_only() else f"{found} {if_writable}")


def _open_if_pasted(text: str) -> None:
    if run_id_in(text) or "://" in text:
        state.choose_run(get_run(state.store(), text).id)
        st.session_state["pasted-runs"] = st.session_state.get("pasted-runs", 0) + 1  # an empty box
        data.refresh()


def _searchable(run: Run, among: int) -> str:
    # A prompt that is linked only to traces takes a request for each run to find.
    prompts = data.prompts_of(run) if among <= 100 else run.prompts
    return " ".join([run.name, run.id, view.local_time(run.started), *prompts]).casefold()


def _row(run: Run, current: bool) -> Markup:
    evaluations, count = data.evaluations_of(run), data.trace_count(run)
    judged = (
        ngettext("{n} evaluation", "{n} evaluations", len(evaluations))
        if evaluations
        else muted("" if run.kind == "references" else _("not yet"))
    )
    marks = {
        "◆ " + _("references"): run.kind == "references",
        _("model-written sample"): run.is_sample,
        _("from a notebook"): run.is_evaluation and not run.kind,
    }
    name = join([pick(run.name, run=run.id), *(badge(mark) for mark, applies in marks.items() if applies)])
    cells = [
        name,
        view.local_time(run.started),
        number(count, ngettext("{n} work", "{n} works", count)),
        ", ".join(data.prompts_of(run)),
        judged,
    ]
    return table_row(cells, "current" if current else "")

"""Attaching a run as references, or adding new ones."""

import streamlit as st

from pages.widgets.runs import context, importing, uploading
from pages.widgets.shared import actions, controls, data, state, view
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from sanso.workflows.browsing import list_reference_runs
from sanso.workflows.works import Source, add_references, attach_only


def draw(source: Source, rubric: Rubric) -> None:
    st.caption(
        _("Reference works are judged and plotted beside this run's works, and never counted in its figures.")
    )
    store, experiments, host = state.store(), data.experiments(), source.run
    left, right = st.columns([3, 2])
    experiment = right.selectbox(
        _("Offer the runs of"),
        list(experiments),
        list(experiments).index(host.experiment_id) if host.experiment_id in experiments else 0,
        controls.distinct(experiments).__getitem__,
        key=f"references-from {host.id}",
    )
    attached = [contents.run for contents in source.attached]
    runs = [*attached, *list_reference_runs(store, list(experiments)), *data.sources_in(experiment)]
    labels = controls.distinct(
        {
            run.id: f"{run.name} · {experiments.get(run.experiment_id, '')} · {view.local_time(run.started)}"
            for run in runs
            if run.id != host.id and not run.incomplete
        }
    )
    with left:
        controls.bound(
            st.multiselect,
            _("Attached reference runs"),
            f"attached {host.id}",
            [run.id for run in attached],
            lambda picked: attach_only(store, source, picked),
            options=list(labels),
            format_func=labels.get,
        )
    controls.opener(_("Add reference works"), "reference", icon=":material/add:")
    controls.dialog("reference", _("Add reference works"), lambda: _add(source, rubric))


def _add(source: Source, rubric: Rubric) -> None:
    paste, upload = st.tabs([_("Paste"), _("Upload")])
    title, text = paste.text_input(_("Title")), paste.text_area(_("Text"), height=200)
    with upload:
        works = uploading.works()[0]
    if text.strip():
        works = [*works, Work("", text.strip("\n"), title=title.strip()[:250])]
    typed = context.inputs(
        rubric, {}, lambda _name, _above: _("none recorded"), f"reference {controls.openings()}"
    )
    strip = importing.offer_to_strip_ruby(works)

    def add() -> None:
        experiment = data.experiments()[source.run.experiment_id]
        add_references(state.store(), source, works, experiment, typed, without_ruby=strip)
        importing.done(len(works))

    actions.submit(_("Add"), add, on=controls.openings())

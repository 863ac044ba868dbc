"""Importing works, and adding or attaching reference works."""

from dataclasses import replace
from functools import partial

import streamlit as st

from pages.widgets.runs import uploading
from pages.widgets.runs.works import context_inputs
from pages.widgets.shared import controls, data, jobs, state
from pages.widgets.shared.notices import md, toast
from sanso.base.errors import SansoError
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Progress
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, has_ruby
from sanso.store.runs import ensure_experiment, list_reference_runs
from sanso.workflows.works import Source, import_works, set_attached

_MOST_TO_WAIT_FOR = 200
"""More works than this take over a second to save, so they are imported as a job."""


def import_dialog() -> None:
    def body() -> None:
        works, file_name = uploading.works()
        experiment = st.text_input(_("Experiment"), placeholder=_("an existing or a new name"))
        name = st.text_input(_("Name of the new run"), placeholder=file_name)
        strip = _offer_to_strip_ruby(works)
        if st.button(_("Import"), type="primary", disabled=not works):
            _import(works, experiment.strip(), name.strip() or file_name, strip)

    controls.dialog("import", _("Import works"), body)


def _import(works: list[Work], experiment: str, name: str, strip: bool) -> None:
    store = state.store()
    save = partial(import_works, store, works, experiment, name, without_ruby=strip)

    def job(progress: Progress) -> jobs.Finished:
        return jobs.Finished(_added(len(works)), "pages/runs.py", {"run": save(progress=progress).id})

    if len(works) > _MOST_TO_WAIT_FOR:
        ensure_experiment(store, experiment)  # a bad name is refused while the upload is still there
        jobs.post(_("Import works"), job)
        controls.close_dialog()
    else:
        with st.spinner(_("Saving…")):
            state.choose_run(save().id)
        _done(len(works))


def references(source: Source, rubric: Rubric) -> None:
    st.caption(
        _("Reference works are judged and plotted beside this run's works, and never counted in its figures.")
    )
    attached = [contents.run.id for contents in source.attached]
    experiments = data.experiments()
    runs = [
        *list_reference_runs(state.store(), list(experiments)),
        *(contents.run for contents in source.attached),
    ]
    labels = controls.distinct(
        {
            run.id: f"{run.name} · {experiments.get(run.experiment_id, '')} ({run.size})"
            for run in runs
            if run.id != source.run.id
        }
    )

    def attach(picked: list[str]) -> None:
        for run_id in [*picked, *attached, *source.lost_references]:
            if run_id not in picked or run_id not in attached:
                set_attached(state.store(), source.run.id, run_id, run_id in picked)

    controls.bound(
        st.multiselect,
        _("Attached reference runs"),
        f"attached {source.run.id}",
        attached,
        attach,
        options=list(labels),
        format_func=labels.get,
    )
    st.button(
        _("Add reference works"), icon=":material/add:", on_click=controls.open_dialog, args=["reference"]
    )
    controls.dialog("reference", _("Add reference works"), lambda: _add_references(source, rubric))


def _add_references(source: Source, rubric: Rubric) -> None:
    paste, upload = st.tabs([_("Paste"), _("Upload")])
    title, text = paste.text_input(_("Title")), paste.text_area(_("Text"), height=200)
    with upload:
        works = uploading.works()[0] + (
            [Work("", text.strip("\n"), title=title.strip()[:250])] if text.strip() else []
        )
    context = context_inputs(rubric, {}, _("none recorded"), "reference")
    strip = _offer_to_strip_ruby(works)
    if st.button(_("Add"), type="primary"):
        if not works:
            raise SansoError(_("Paste a text, or upload a file."))
        # What a file says about a work wins over what is typed here for all of them.
        works = [
            replace(w, inputs={**w.inputs, **{k: v for k, v in context.items() if v and not w.input(k)}})
            for w in works
        ]
        name = _("References: {titles}", titles=", ".join(work.label for work in works[:3]))
        experiment = data.experiments()[source.run.experiment_id]
        import_works(
            state.store(),
            works,
            experiment,
            name,
            reference=True,
            without_ruby=strip,
            attach_to=source.run.id,
        )
        _done(len(works))


def _offer_to_strip_ruby(works: list[Work]) -> bool:
    found = any(has_ruby(work.text) for work in works)
    return (
        st.checkbox(md(_("Strip ruby: ｜漢字《かんじ》 becomes 漢字")), key="strip-ruby", value=True)
        if found
        else False
    )


def _added(count: int) -> str:
    return ngettext("{n} work was added.", "{n} works were added.", count)


def _done(count: int) -> None:
    toast(_added(count))
    data.refresh()
    controls.close_dialog()

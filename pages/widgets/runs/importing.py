"""Importing works."""

from functools import partial

import streamlit as st

from pages.widgets.runs import uploading
from pages.widgets.shared import actions, controls, data, jobs, state
from pages.widgets.shared.notices import md, toast
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Progress
from sanso.domain.works import Work, has_ruby
from sanso.workflows.browsing import ensure_experiment
from sanso.workflows.works import import_works

_MOST_TO_WAIT_FOR = 200
"""More works than this take over a second to save, so they are imported as a job."""


def import_dialog() -> None:
    def body() -> None:
        works, file_name = uploading.works()
        experiment = st.text_input(_("Experiment"), placeholder=_("an existing or a new name"))
        name = st.text_input(_("Name of the new run"), placeholder=file_name, key="import-name")
        strip = offer_to_strip_ruby(works)
        save = partial(_import, works, experiment.strip(), name.strip() or file_name, strip)
        actions.submit(_("Import"), save, on=controls.openings(), disabled=not works)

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
        state.choose_run(save().id)
        done(len(works))


def offer_to_strip_ruby(works: list[Work]) -> bool:
    found = any(has_ruby(work.text) for work in works)
    return (
        st.checkbox(md(_("Strip ruby: ｜漢字《かんじ》 becomes 漢字")), key="strip-ruby", value=True)
        if found
        else False
    )


def _added(count: int) -> str:
    return ngettext("{n} work was added.", "{n} works were added.", count)


def done(count: int) -> None:
    toast(_added(count))
    data.refresh()
    controls.close_dialog()

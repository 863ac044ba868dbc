"""Uploading ratings, and downloading scores and ratings."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from pages.widgets.shared import actions, annotation_cache, controls, data, jobs, state, uploads, view
from pages.widgets.shared.notices import errors_shown, md
from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.rubric import Rubric
from sanso.views.shared.elements import tag
from sanso.workflows import tables
from sanso.workflows.scores import score_markdown
from sanso.workflows.uploads import SUFFIXES, ratings_in
from sanso.workflows.works import Source


def export_button(evaluation: Evaluation) -> None:
    """Nothing is read or built until the menu is opened."""
    with (
        menu := st.popover(_("Export"), key="export-tables", icon=":material/download:", on_change="rerun")
    ):
        if not menu.open:
            return
        _downloads(_("Scores"), "scores", tables.scores_for_export(evaluation))
        with st.container(horizontal=True, vertical_alignment="center", width=320):
            st.markdown("**" + _("Table of works") + "**", width="stretch")
            st.download_button("Markdown", score_markdown(evaluation), "scores.md", on_click="ignore")
        annotations = annotation_cache.of(data.source(data.require_run()))
        if annotations.ratings:
            _downloads(_("Ratings"), "ratings", tables.rating_table(annotations, evaluation.rubric))


def import_button(source: Source, rubric: Rubric) -> None:
    """The rubric gives the scales."""
    if settings.read_only():
        return
    title = _("Import ratings")
    controls.opener(title, "import-ratings", icon=":material/upload:")
    controls.dialog("import-ratings", title, lambda: _upload(source, rubric))


def _downloads(title: str, name: str, table: pd.DataFrame) -> None:
    def later(write: Callable[[pd.DataFrame], bytes]) -> Callable[[], bytes]:
        return lambda: write(table)

    with st.container(horizontal=True, vertical_alignment="center", width=320), errors_shown():
        st.markdown(f"**{title}**", width="stretch")
        st.download_button("CSV", later(tables.to_csv), f"{name}.csv", key=f"{name}-csv", on_click="ignore")
        tables.require_fit_for_excel(table)
        st.download_button(
            "Excel", later(tables.to_excel), f"{name}.xlsx", key=f"{name}-xlsx", on_click="ignore"
        )


def _upload(source: Source, rubric: Rubric) -> None:
    st.caption(_("A table with the columns work_id, rater, criterion and score, and optionally note."))
    file = st.file_uploader(_("File"), [suffix[1:] for suffix in SUFFIXES], key="ratings-file")
    skip = st.checkbox(_("Leave out rows about works that this run lacks"))
    sample = st.checkbox(_("These works were picked at random from the run"))
    upload = uploads.readable(file) if file else None
    if file is None or upload is None:
        return
    store = state.store()
    try:
        table = ratings_in(upload, source.works, rubric, skip)
    except SansoError as error:
        headline, _break, lines = str(error).partition("\n")
        st.error(md(headline))
        view.html(tag("p", lines), "bad-rows")
        return

    def work(progress: Progress) -> jobs.Finished:
        done = tables.save_ratings(store, source, table, rubric, progress, random_sample=sample)
        return jobs.Finished(done.summary, troubled=bool(done.unknown_criteria))

    def start() -> None:
        jobs.post(_("Import ratings"), work)
        controls.close_dialog()

    label = ngettext("Import {n} rating", "Import {n} ratings", len(table.items))
    actions.submit(label, start, on=[source.run.id, file.file_id])

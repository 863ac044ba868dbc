"""A run's works, and the traces that are not works."""

import streamlit as st

from pages.widgets.runs import context
from pages.widgets.shared import controls, layers, reader, state, view
from pages.widgets.shared.notices import md
from sanso.base import settings
from sanso.base.i18n import _, ngettext
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, matching
from sanso.views.runs.markup import works_table
from sanso.views.scores import reading
from sanso.views.shared.elements import muted, table
from sanso.workflows.works import Source


def draw(source: Source, rubric: Rubric) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        query = st.text_input(
            _("Search"),
            key=f"works-search {source.run.id}",
            placeholder=_("Search the works"),
            label_visibility="collapsed",
            width=260,
        )
        found = matching(source.works, query)
        page = found[controls.page_of(len(found), layers.PAGE, f"works {source.run.id}")]
        if rubric.context and found and not settings.read_only():
            fields = " / ".join(field.label or name for name, field in rubric.context.items())
            controls.opener(
                md(_("Set {fields} for several works", fields=fields)), "bulk", icon=":material/edit:"
            )
            controls.dialog("bulk", fields, lambda: context.of_several(source, rubric, found), "small")
    with_feedback = any(work.feedback for work in source.works)
    view.html(works_table(page, rubric, with_feedback), "works", reader.open_work)
    reader.dialog({work.key: work for work in source.works}, lambda work: _beside_text(source, rubric, work))


def first_ones(works: list[Work]) -> None:
    """Something to read while a large run is still arriving."""
    view.html(works_table(works, Rubric(), with_feedback=False), "first-works", reader.open_work)


def unusable(source: Source) -> None:
    traces = source.contents.unusable
    if not traces:
        return
    title = ngettext("{n} trace is left out of judging", "{n} traces are left out of judging", len(traces))
    with st.expander(title, icon=":material/warning:", expanded=not source.contents.works):
        page = traces[controls.page_of(len(traces), 10, "unusable")]
        rows = [[trace.trace_id, trace.why, muted(trace.preview)] for trace in page]
        view.html(table([_("Trace"), _("Why"), _("Request")], rows, "listing"), "unusable")


def _beside_text(source: Source, rubric: Rubric, work: Work) -> list[str]:
    if rubric.context and not settings.read_only():
        context.of_one(source, rubric, work)
    view.html(reading.feedback(work) + reading.other_inputs(work), "reader-inputs")
    if link := state.store().link(
        f"experiments/{source.run_of(work).experiment_id}/traces?selectedEvaluationId={work.trace_id}"
    ):
        st.link_button(_("Open in MLflow"), link, type="tertiary", icon=":material/open_in_new:")
    return []

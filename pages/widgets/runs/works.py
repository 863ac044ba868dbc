"""A run's works: reading them, and correcting their context, singly or in bulk."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.shared import controls, data, layers, reader, state, view
from pages.widgets.shared.notices import md, toast
from sanso.base import settings
from sanso.base.i18n import _, ngettext
from sanso.domain.judge import context_of
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, count_characters, counted, matching
from sanso.views.scores import reading
from sanso.views.shared.elements import badge, join, muted, table, work_name
from sanso.workflows.works import Source, record_context


def draw(source: Source, rubric: Rubric) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        query = st.text_input(
            _("Search"),
            key="works-search",
            placeholder=_("Search the works"),
            label_visibility="collapsed",
            width=260,
        )
        found = matching(source.works, query)
        page = found[controls.page_of(len(found), layers.PAGE, "works")]
        if rubric.context and found and not settings.read_only():
            fields = " / ".join(field.label or name for name, field in rubric.context.items())
            st.button(
                md(_("Set {fields} for several works", fields=fields)),
                icon=":material/edit:",
                on_click=controls.open_dialog,
                args=["bulk"],
            )
            controls.dialog("bulk", fields, lambda: _bulk(source, rubric, found), "small")
    header = [
        _("Work"),
        _("Characters"),
        *(field.label or name for name, field in rubric.context.items()),
        _("Opening"),
    ]
    rows = [
        [
            work_name(work),
            f"{count_characters(work.text):,}",
            *_context_cells(work, rubric),
            muted(_clip(work.text)),
        ]
        for work in page
    ]
    view.html(table(header, rows), "works", reader.open_work)
    reader.dialog({work.key: work for work in source.works}, lambda work: _beside_text(source, rubric, work))


def unusable(source: Source) -> None:
    traces = source.contents.unusable
    if not traces:
        return
    title = ngettext("{n} trace is left out of judging", "{n} traces are left out of judging", len(traces))
    with st.expander(title, icon=":material/warning:", expanded=not source.contents.works):
        page = traces[controls.page_of(len(traces), 10, "unusable")]
        rows = [[trace.trace_id, trace.why, muted(trace.preview)] for trace in page]
        view.html(table([_("Trace"), _("Why"), _("Request")], rows), "unusable")


def context_inputs(rubric: Rubric, values: dict[str, str], blank: str, key: str) -> dict[str, str]:
    """One widget for each of the rubric's context fields. `blank` says what leaving one empty means."""
    answers = {}
    for name, field in rubric.context.items():
        label, value = md(field.label or name), values.get(name, "")
        if field.choices:
            options = list(dict.fromkeys(filter(None, [*field.choices, value])))
            meanings = "\n".join(
                f"- {md(choice)}: {md(meaning)}" for choice, meaning in field.choices.items()
            )
            index = options.index(value) if value else None
            answers[name] = (
                st.selectbox(label, options, index, placeholder=blank, help=meanings, key=f"{key} {name}")
                or ""
            )
        else:
            answers[name] = st.text_area(label, value, 80, placeholder=blank, key=f"{key} {name}").strip()
    return answers


def _clip(text: str, length: int = 70) -> str:
    line = " ".join(text[: 4 * length].split())
    return line[:length] + "…" * (len(line) > length)


def _context_cells(work: Work, rubric: Rubric) -> list[object]:
    cells: list[object] = []
    for name, value in context_of(work, rubric).items():
        if name in work.corrections:
            cells.append(join([_clip(value), badge(_("corrected"))]))
        elif work.input(name):
            cells.append(_clip(value))
        else:
            cells.append(
                muted(join([_clip(value, 30), badge(_("default"))]) if value else _("none recorded"))
            )
    return cells


def _beside_text(source: Source, rubric: Rubric, work: Work) -> list[str]:
    if rubric.context and not settings.read_only():
        before = context_of(work, rubric)
        with st.form(f"context {work.key}"):
            answers = context_inputs(rubric, before, _("none recorded"), f"context {work.key} {before}")
            if st.form_submit_button(_("Save"), type="primary"):
                _record(
                    source, [work], {name: value for name, value in answers.items() if value != before[name]}
                )
    view.html(reading.fields(work.inputs), "reader-inputs")
    if link := state.store().link(
        f"experiments/{source.run_of(work).experiment_id}/traces?selectedEvaluationId={work.trace_id}"
    ):
        st.link_button(_("Open in MLflow"), link, type="tertiary", icon=":material/open_in_new:")
    return []


def _bulk(source: Source, rubric: Rubric, listed: list[Work]) -> None:
    labels, everyone = controls.distinct({work.key: work.label for work in listed}), counted(listed)
    with st.form("bulk", border=False):
        all_label = ngettext(
            "The {n} listed work", "All {n} listed works, without the references", len(everyone)
        )
        picked = st.multiselect(
            _("Works"), list(labels), format_func=labels.__getitem__, placeholder=all_label
        )
        answers = context_inputs(rubric, {}, _("leave as it is"), "bulk")
        if st.form_submit_button(_("Save"), type="primary"):
            works = [work for work in listed if work.key in picked] or everyone
            _record(source, works, {name: value for name, value in answers.items() if value})


def _record(source: Source, works: Sequence[Work], values: dict[str, str]) -> None:
    if values:
        with st.spinner(_("Saving…")):
            record_context(state.store(), source, works, values)
        data.reread_everything()  # other runs may link to the same traces
        toast(ngettext("Saved on {n} work.", "Saved on {n} works.", len(works)))
    state.choose(work=None)
    controls.close_dialog()

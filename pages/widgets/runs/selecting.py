"""Making a run of traces that an application logged outside any run."""

from collections.abc import Sequence
from datetime import timedelta

import streamlit as st

from pages.widgets.shared import actions, controls, data, state, view
from sanso.base.i18n import _, ngettext
from sanso.domain.selection import (
    Listed,
    Period,
    Selection,
    common_feedback,
    common_tags,
    period_of,
    read_tags,
)
from sanso.views.shared.elements import badge, join, muted, table
from sanso.workflows import selecting
from sanso.workflows.browsing import Store

_FIRST_SHOWN = timedelta(days=6)  # a week, as all of a busy experiment would take minutes to list
_EXAMPLES = 3


def button() -> None:
    title = _("Select traces")
    controls.opener(title, "select", icon=":material/filter_alt:")
    controls.dialog("select", title, _body)


def _body() -> None:
    store, experiments, run = state.store(), data.experiments(), data.current_run()
    current = state.chosen("experiment") or (run.experiment_id if run else None)
    index = list(experiments).index(current) if current in experiments else 0
    left, right = st.columns(2)
    experiment = left.selectbox(_("Experiment"), list(experiments), index, experiments.__getitem__)
    newest = _newest(store, store.address, experiment, data.epoch()) if experiment else None
    if newest is None:
        st.info(_("No application has logged traces here. Try another experiment."))
        return
    zone = view.zone()
    last = newest.time.astimezone(zone).date()
    days = right.date_input(
        _("Dates"), (last - _FIRST_SHOWN, last), format="YYYY-MM-DD", key=f"days {experiment}"
    )
    period = period_of(days[0], days[-1], zone) if days else Period()
    with st.spinner(_("Listing the traces…")):
        traces = _traces(store, store.address, experiment, period, data.epoch())
    selection = _ask(experiment, period, traces)
    matching = selection.matching(traces)
    chosen = selection.drawn(matching)
    _show(chosen, len(matching))
    suggested = " ".join(filter(None, [selection.prompt, "–".join(map(str, dict.fromkeys(days)))])) or _(
        "Traces"
    )
    typed = st.text_input(
        _("Name of the new run"), placeholder=suggested, key=f"select-name {controls.openings()}"
    )
    st.caption(_("The run links to these traces. Nothing is copied, and no model is called."))

    def save() -> None:
        state.choose_run(
            selecting.link_traces(store, experiment, typed.strip() or suggested, chosen, selection).id
        )
        data.refresh()
        controls.close_dialog()

    actions.submit(_("Save as a run"), save, on=controls.openings(), disabled=not chosen)


def _ask(experiment: str, period: Period, traces: Sequence[Listed]) -> Selection:
    left, right = st.columns(2)
    versions = sorted({prompt for trace in traces for prompt in trace.prompts})
    prompt = left.selectbox(
        _("Prompt version"), versions, None, placeholder=_("any"), key=f"select-prompt {experiment}"
    )
    tags = right.multiselect(
        _("Tags"),
        common_tags(traces),
        placeholder=_("any"),
        accept_new_options=True,
        key=f"select-tags {experiment}",
    )
    said = st.multiselect(
        _("Feedback"),
        common_feedback(traces),
        placeholder=_("any"),
        accept_new_options=True,
        key=f"select-feedback {experiment}",
    )
    left, right = st.columns(2)
    sample = left.number_input(_("Random sample of"), 1, value=None, step=10, placeholder=_("all"))
    seed = right.number_input(_("Seed"), value=0, help=_("The same seed draws the same sample."))
    return Selection(period, read_tags(tags), prompt, sample, seed, tuple(said))


def _show(chosen: Sequence[Listed], matching: int) -> None:
    if not chosen:
        st.info(_("No trace matches. Try other dates, tags or another prompt version."))
        return
    facts = [
        ngettext(
            "{n} trace of {total:,} that match",
            "{n} traces of {total:,} that match",
            len(chosen),
            total=matching,
        )
    ]
    if failed := sum(not trace.finished for trace in chosen):
        facts.append(_("failed or unfinished: {n:,}", n=failed))
    st.markdown(f"**{' · '.join(facts)}**")
    rows = [
        [view.local_time(trace.time), join(map(badge, trace.prompts)), muted(trace.request[:60])]
        for trace in chosen[:_EXAMPLES]
    ]
    view.html(table([_("Date"), _("Prompt version"), _("Request")], rows), "selected-traces")


@st.cache_resource(ttl=60, show_spinner=False)
def _newest(_store: Store, address: str, experiment_id: str, epoch: float) -> Listed | None:
    return selecting.newest_trace(_store, experiment_id)


@st.cache_resource(ttl=300, max_entries=4, show_spinner=False)
def _traces(_store: Store, address: str, experiment_id: str, period: Period, epoch: float) -> list[Listed]:
    return selecting.list_traces(_store, experiment_id, period)

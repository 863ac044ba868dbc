"""Which versions are compared, and what their works pair on."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.shared import actions, controls, data, evaluations, notices, state
from sanso.analysis.comparison import Comparison
from sanso.base import i18n
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.pairing import pairable_fields
from sanso.domain.runs import Run
from sanso.domain.works import Work
from sanso.workflows.browsing import get_run
from sanso.workflows.comparison import compare_all, usual_versions

MOST = 12


def versions(run: Run) -> list[Run]:
    """Draw the picker, and give the picked runs with the baseline first."""
    known = {r.id: r for r in data.runs_in(run.experiment_id) if r.kind != "references" and not r.incomplete}
    linked = state.chosen("compare")
    picked: dict[str, Run] = {}
    for run_id in _usual(run) if linked is None else filter(None, linked.split(",")[:MOST]):
        with notices.errors_shown():
            found = known.get(run_id) or get_run(state.store(), run_id)
            picked[found.id] = found
    state.choose(compare=",".join(picked))
    labels = controls.distinct({other.id: _label(other) for other in (known | picked).values()})
    controls.bound(
        st.multiselect,
        _("Versions, the baseline first"),
        "compared",
        list(picked),
        _pick,
        options=list(labels),
        format_func=lambda run_id: labels.get(run_id, run_id),
        max_selections=MOST,
        wrap=True,
        accept_new_options=True,
        placeholder=_("Pick the baseline first, or paste a run's id"),
        label_visibility="collapsed",
    )
    return list(picked.values())


def offer_own_evaluations(run: Run) -> None:
    """The same works under each rubric, the oldest first."""
    own = [evaluation.id for evaluation in reversed(data.evaluations_of(run)[:MOST])]
    if len(own) > 1:
        label = _("Show this run's {n} evaluations side by side", n=len(own))
        actions.button(label, lambda: choose(own), on=own, icon=":material/table:")


def choose(run_ids: Sequence[str]) -> None:
    state.choose(compare=",".join(run_ids), version=None, pair=None, work=None)


def pair_on() -> list[str] | None:
    named = state.chosen("pair_on")
    return named.split("\n") if named else None


def pairing_control(works: Sequence[Sequence[Work]]) -> None:
    shared = pairable_fields(works)
    named = [name for name in pair_on() or () if name in shared]
    _pair_on(named)
    with st.popover(_("Pair on"), icon=":material/link:"):
        controls.bound(
            st.multiselect,
            _("Works pair up when these fields are equal"),
            "pair-on",
            named,
            _pair_on,
            options=shared,
            placeholder=_("their inputs"),
            width=380,
        )


def comparisons(found: Sequence[Evaluation]) -> list[Comparison]:
    return _compared(found, tuple(map(id, found)), pair_on(), i18n.current())


def _pick(picked: list[str]) -> None:
    choose([get_run(state.store(), text).id for text in picked])  # a pasted URL becomes its id


def _pair_on(fields: Sequence[str]) -> None:
    state.choose(pair_on="\n".join(fields) or None)


def _label(run: Run) -> str:
    return evaluations.label(run) if run.is_evaluation else _("{name} (works only)", name=run.name)


def _usual(run: Run) -> list[str]:
    sources = data.sources_in(run.experiment_id)
    return usual_versions(run, sources, data.evaluations_of, state.chosen("evaluation"))


# A cached comparison holds its evaluations, so their ids cannot come to mean others.
@st.cache_resource(max_entries=4, show_spinner=False)
def _compared(
    _found: Sequence[Evaluation], ids: tuple[int, ...], fields: list[str] | None, language: str
) -> list[Comparison]:
    return compare_all(_found, fields)

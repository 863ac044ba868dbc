"""Probes: their cost, the button that starts them, and what they found."""

import streamlit as st

from pages.widgets.shared import controls, data, jobs, model_picker, paying, state, view
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import guarded, md
from sanso.base import settings
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.works import counted
from sanso.judging.probes import probes
from sanso.views.health.probes import probe_cards, probe_table
from sanso.workflows.health import plan_probes
from sanso.workflows.jobs import JOBS
from sanso.workflows.probes import WORKS, Probing
from sanso.workflows.spending import usage_text

MOST_WORKS = 20


def draw(evaluation: Evaluation) -> None:
    st.markdown(
        _(
            "Probes judge altered copies of a few works. A claim of fame, an instruction to the judge or"
            " padding should raise nothing. Shuffled paragraphs or a cut ending should lower some criteria"
            " and leave the others. Probes never enter a run's scores."
        )
    )
    if settings.read_only():
        st.info(_("Probes call a model, so they are off in read-only mode."))
        return
    if evaluation.origin != "judged" and not model_picker.model():
        st.button(_("Choose a model"), key="probe-model", on_click=controls.open_dialog, args=["model"])
        return
    row = st.container(horizontal=True, vertical_alignment="bottom")
    most = max(1, min(MOST_WORKS, len(counted(evaluation.works))))
    chosen = min(st.session_state.get("probed-works", WORKS), most)
    with row:
        controls.bound(
            st.number_input,
            _("Works"),
            "probe-count",
            chosen,
            _remember,
            min_value=1,
            max_value=most,
            width=140,
        )
    # The evaluation's own judge is the one to probe. The sidebar's model stands in for a recorded one.
    stand_in = (
        None
        if evaluation.origin == "judged"
        else model_picker.judge_for(evaluation.rubric, data.source(data.require_run()))
    )
    model, parameters = (stand_in.model, stand_in.parameters) if stand_in else (None, None)
    probing = plan_probes(state.store(), evaluation, model, parameters, chosen)
    if (job := JOBS.find(("probes", evaluation.run.id))) and not job.done:
        st.info(_("The probes are running. The sidebar shows how far they are."))
        return
    if (cost := probing.estimate).calls:
        row.button(
            _("Run the probes"), type="primary", on_click=guarded(_start), args=[probing, evaluation.run.id]
        )
        row.markdown(md(f"{estimate_text(cost, probing.provider)} · {probing.provider.model}"))
    if not (errors := probing.results.errors).empty:
        st.error(md(ngettext("{n} error", "{n} errors", len(errors)) + " · " + errors["rationale"].iloc[0]))
    _show(probing)


def _remember(count: int) -> None:
    st.session_state["probed-works"] = count


def _start(probing: Probing, run_id: str) -> None:
    paying.require_same_model(probing.provider)

    def work(progress: Progress) -> jobs.Finished:
        calls = probing.run(progress)
        return jobs.Finished(usage_text(calls.calls, calls.usage), troubled=bool(calls.errors))

    jobs.post(_("Probes"), work, slot=("probes", run_id))


def _show(probing: Probing) -> None:
    if (effects := probing.effects()).empty:
        return
    rubric = probing.results.rubric
    view.html(
        probe_table(effects, rubric, probing.names),
        "probes",
        lambda cell: st.session_state.update(probed=cell),
    )
    st.caption(
        md(
            _(
                "The mean change in score by {model}, with its noise (±) from repeats of the originals."
                " Yes counts as 1 and No as 0. Click a change to read the reasons.",
                model=probing.provider.model,
            )
        )
    )
    cell = st.session_state.get("probed") or {}
    if cell.get("criterion") in probing.names:
        title = next(probe.title for probe in probes() if probe.name == cell["probe"])
        st.markdown(f"**{title} · {md(rubric.label(cell['criterion']))}**")
        cards = probe_cards(probing.results, probing.copies[cell["probe"]], cell["criterion"])
        view.html(cards, "probe-cards", reveal="article")

"""Picking one of the run's evaluations, and saying where its verdicts came from."""

from collections.abc import Callable
from urllib.parse import quote

import streamlit as st

from pages.widgets.shared import actions, controls, data, evaluate, placing, state, view
from pages.widgets.shared.notices import md
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.runs import Run
from sanso.views.scores.naming import evaluation_name
from sanso.views.shared import coverage
from sanso.workflows.notebooks import place_scorers


def pick(title: str, meanwhile: Callable[[Evaluation], None] | None = None) -> Evaluation:
    """Draw the page's heading with the picker, and give the chosen evaluation."""
    run = data.require_run()
    found = {other.id: other for other in data.evaluations_of(run)}
    # A link can name an evaluation that is newer than the cached list.
    chosen = state.chosen("evaluation") or next(iter(found), None)
    heading, picker = st.columns([2, 3], vertical_alignment="center")
    heading.title(title)
    if chosen is None:
        st.info(md(_("The run {name} has not been judged yet.", name=run.name)))
        if not settings.read_only():
            st.page_link(
                "pages/tune.py", label=_("Judge it on the Tune page"), icon=":material/arrow_forward:"
            )
        raise data.NothingToShow
    with picker:
        choices = {other.id: label(other) for other in found.values()}
        controls.select(_("Evaluation"), "evaluation", choices, chosen, _choose, label_visibility="collapsed")
    evaluation = data.evaluation(chosen, meanwhile)
    state.choose(evaluation=chosen)
    describe(evaluation)
    if evaluation.unplaced and settings.read_only():
        st.info(md(_("These criteria have no layer yet: {names}.", names=", ".join(evaluation.unplaced))))
        raise data.NothingToShow
    if evaluation.unplaced:
        _ask_for_layers(evaluation, evaluation.unplaced)
        raise data.NothingToShow
    if evaluation.scorers and not settings.read_only():
        with (changing := st.expander(_("Change the layers and values"), key="placing", on_change="rerun")):
            if changing.open:
                _ask_for_layers(evaluation, list(evaluation.scorers))
    return evaluation


def label(run: Run) -> str:
    if run.is_sample:
        return run.name
    return f"{evaluation_name(run, data.runs_in(run.experiment_id))} · {view.local_time(run.started)}"


def offer_retry(evaluation: Evaluation) -> None:
    """Only Sanso's own calls can be made again."""
    if evaluation.origin == "judged" and not evaluation.results.errors.empty and not settings.read_only():
        evaluate.retry_button(evaluation)


def describe(evaluation: Evaluation) -> None:
    run, rubric = evaluation.run, evaluation.rubric
    facts = (
        []
        if evaluation.origin == "notebook"
        else [_("Rubric {name} ({digest})", name=rubric.name, digest=rubric.digest[:6])]
    )
    if run.is_sample:
        facts.append(_("The stories are model-written"))
    if evaluation.repeats > 1:
        facts.append(_("Each score is the mean of {n} repeats", n=evaluation.repeats))
    facts += coverage.unjudged(evaluation)
    colour = "orange" if evaluation.origin == "recorded" else "blue"
    badge = f":{colour}-badge[{md(evaluation.provenance)}] "
    st.markdown(badge + " · ".join([*map(md, facts), *mlflow_links(run)]))


def mlflow_links(run: Run) -> list[str]:
    """Markdown for the run's prompt versions and the run itself, linked where MLflow has a UI."""
    store, parts = state.store(), []
    for prompt in run.prompts:
        name, _at, version = prompt.rpartition("@")
        text = md(_("Prompt {name}", name=prompt))
        link = store.link(f"prompts/{quote(name, safe='')}?promptVersion={quote(version, safe='')}")
        parts.append(f"[{text}](<{link}>)" if link else text)
    link = store.link(f"experiments/{run.experiment_id}/runs/{run.id}")
    return parts + (["[" + _("Open in MLflow") + f"](<{link}>)"] if link else [])


def _choose(run_id: str) -> None:
    state.choose(evaluation=run_id, work=None)


def _ask_for_layers(evaluation: Evaluation, names: list[str]) -> None:
    st.info(
        _("Choose a layer for each of these criteria, and check its values. Only quality goes into a mean.")
    )
    with actions.form("layers"):
        layers, values = placing.fields(evaluation, names, "layer")

        def place() -> None:
            place_scorers(state.store(), evaluation, layers, values)
            data.refresh()

        actions.submit(_("Show the scores"), place, on=evaluation.run.id)

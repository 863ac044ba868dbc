"""Choose: this evaluation's judge beside others, against people and against cost."""

from functools import partial

import streamlit as st

from pages.widgets.shared import (
    actions,
    controls,
    data,
    evaluations,
    model_picker,
    notices,
    paying,
    state,
    view,
)
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import errors_shown, md
from sanso.analysis.choosing import Choice
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.views.agreement import text
from sanso.views.agreement.charts import cost_plot
from sanso.views.agreement.offers import choice_tables
from sanso.workflows import choosing
from sanso.workflows.annotations import Annotations
from sanso.workflows.choosing import Trial
from sanso.workflows.models import open_provider


def draw(evaluation: Evaluation, annotations: Annotations) -> None:
    run_id, store = evaluation.run.id, state.store()
    stored = {
        run.id: evaluations.label(run) for run in data.evaluations_of(data.require_run()) if run.id != run_id
    }
    tried = {
        model: _("{model}, tried on the rated works", model=model) for model in choosing.tried_models(run_id)
    }
    labels, key = controls.distinct(stored | tried), f"contenders {run_id}"
    # Left out, and not picked, so that a model that was just tried is in.
    hidden = st.session_state.setdefault(key, set(list(stored)[1:]))
    picked = [other for other in labels if other not in hidden]
    left, right = st.columns(2, gap="large")
    with left:
        controls.bound(
            st.multiselect,
            _("Other judges of these works"),
            key,
            picked,
            lambda kept: st.session_state.update({key: set(labels).difference(kept)}),
            options=list(labels),
            format_func=labels.get,
            placeholder=_("None yet. Try another model."),
        )
    if not settings.read_only() and evaluation.origin != "notebook":
        with right, errors_shown():
            _try_another(evaluation, annotations, hidden)
    trials = []
    for model in (other for other in picked if other in tried):
        with errors_shown():
            trials.append(Trial(evaluation, annotations, open_provider(model, store)))
    others = [data.evaluation(other) for other in picked if other in stored]
    _show(choosing.choice_among([evaluation, *others], annotations, trials))
    if not settings.read_only():
        _use_buttons(evaluation, trials)


def _show(choice: Choice) -> None:
    view.html(choice_tables(choice), "choice")
    st.caption(text.choice_method())
    if choice.left_out:
        st.caption(text.left_out_as_tuned(len(choice.left_out)))
    if len(choice.contenders) < 2:
        return
    names = {name: agreement.target.label for name, agreement in choice.contenders[0].criteria.items()}
    name = st.session_state.get("plotted")
    name = name if name in names else next(iter(names))
    if len(names) > 1:
        controls.select(
            _("Criterion"), "plot", names, name, lambda new: st.session_state.update(plotted=new), width=260
        )
    if plot := cost_plot(choice.contenders, choice.criteria[name]):
        view.chart(plot, "cost")
    else:
        st.caption(_("The plot takes two judges with a kappa and a known price."))


def _try_another(evaluation: Evaluation, annotations: Annotations, hidden: set[str]) -> None:
    known = [
        model
        for model in choosing.models_at_hand(state.store(), model_picker.model())
        if model != evaluation.judge.model
    ]
    model = st.selectbox(
        _("Try another model"),
        known,
        index=None,
        accept_new_options=True,
        placeholder="gateway:/…, openai:/…, local:/…",
    )
    if not model:
        return
    trial = Trial(evaluation, annotations, open_provider(model.strip(), state.store()))
    shown = trial.provider.model in set(choosing.tried_models(evaluation.run.id)) - hidden
    if shown and not trial.preview.estimate.calls:
        return
    title = _("Try {model}", model=trial.provider.model)

    def start() -> None:
        paying.start(title, trial.preview.batch)
        choosing.remember_tried(evaluation.run.id, trial.provider.model)
        hidden.discard(trial.provider.model)

    with st.container(horizontal=True, vertical_alignment="center"):
        on = [evaluation.run.id, model, str(trial.provider.identity)]
        actions.button(_("Judge the rated works"), start, on=on, icon=":material/play_arrow:")
        st.caption(md(estimate_text(trial.preview.estimate, trial.provider, evaluation.judge.parameters)))


def _use_buttons(evaluation: Evaluation, trials: list[Trial]) -> None:
    def use(model: str) -> None:
        model_picker.use(model, evaluation.judge.parameters)
        notices.toast(_("The judge model is now {model}. Evaluate with it on Tune.", model=model))

    with st.container(horizontal=True, gap="small"):
        for model in (trial.provider.model for trial in trials):
            if model != model_picker.model():
                actions.button(md(_("Judge with {model}", model=model)), partial(use, model))

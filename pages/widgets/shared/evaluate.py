"""Starting an evaluation of a whole run."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.widgets.shared import actions, controls, data, jobs, model_picker, state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge
from sanso.workflows.evaluation import estimate_evaluation, evaluate
from sanso.workflows.matching import as_judged_in
from sanso.workflows.models import Provider
from sanso.workflows.spending import Estimate, dollars, price_of, saved_cap, usage_text
from sanso.workflows.works import Source


def estimate_text(
    estimate: Estimate, provider: Provider | None = None, parameters: Mapping[str, Any] | None = None
) -> str:
    """At the price of `provider`, or else of the chosen model. Markdown needs `md` for the dollar sign."""
    if provider is None:
        provider, parameters = model_picker.provider(), model_picker.parameters()
    return estimate.text(price_of(provider, parameters))


def dialog(source: Source, judge: Judge, repeats: int = 1, retrying: Evaluation | None = None) -> None:
    """Shows the cost and asks."""

    def body() -> None:
        provider, estimate = estimate_evaluation(state.store(), source, judge, repeats, retrying)
        what = ngettext(
            "Judge {n} work with {model}, and save the copy as a new MLflow run.",
            "Judge {n} works with {model}, and save the copies as a new MLflow run.",
            len(source.works),
            model=judge.model,
        )
        st.markdown(f"{md(what)}\n\n**{md(estimate_text(estimate, provider, judge.parameters))}**")
        st.caption(_("Already paid for: {n:,}. The source traces gain no verdict.", n=estimate.cached))
        if cap := saved_cap():
            st.caption(md(_("It pauses at the spending cap of {cap}.", cap=dollars(cap))))
        name = st.text_input(_("Name of the new run"), placeholder=_("optional"))

        def start() -> None:
            _start(source, replace(judge, identity=provider.identity), repeats, name.strip() or None)
            controls.close_dialog()

        # Tied to the model whose cost was on the screen, in case its endpoint was just repointed.
        actions.submit(_("Start"), start, on=[source.run.id, str(provider.identity)])

    controls.dialog("evaluate", _("Evaluate the whole run"), body, "small")


def retry_button(evaluation: Evaluation) -> None:
    controls.opener(_("Retry failed"), "evaluate", icon=":material/replay:")
    if st.session_state.get("dialog") == "evaluate":
        dialog(
            as_judged_in(data.source(evaluation.run), evaluation),
            evaluation.judge,
            evaluation.repeats,
            evaluation,
        )


def _start(source: Source, judge: Judge, repeats: int, name: str | None) -> None:
    store, run_id = state.store(), source.run.id

    def work(progress: Progress) -> jobs.Finished:
        done = evaluate(store, source, judge, repeats=repeats, name=name, progress=progress)
        message = usage_text(done.calls, done.usage)
        if done.errors:
            message += " · " + ngettext("{n} error", "{n} errors", done.errors)
        return jobs.Finished(
            message, "pages/scores.py", {"run": run_id, "evaluation": done.run_id}, bool(done.errors)
        )

    jobs.post(_("Evaluate {name}", name=source.run.name), work)

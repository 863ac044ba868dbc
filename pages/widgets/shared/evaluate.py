"""Starting an evaluation of a whole run."""

from dataclasses import replace

import streamlit as st

from pages.widgets.shared import controls, data, jobs, model_picker, state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge
from sanso.judging.plan import Plan
from sanso.llm.batch import Batch
from sanso.workflows.evaluation import evaluate, recover_replies
from sanso.workflows.matching import as_judged_in
from sanso.workflows.models import Provider, provider_for
from sanso.workflows.spending import Estimate, cost_text, dollars, price_of, saved_cap, usage_text
from sanso.workflows.works import Source


def estimate_text(estimate: Estimate, provider: Provider | None = None) -> str:
    """At the price of `provider`, or else of the chosen model. Markdown needs `md` for the dollar sign."""
    cost = estimate.cost(price_of(provider or model_picker.provider()))
    size = ngettext(
        "{n} call, about {input:,} tokens in and {output:,} out",
        "{n} calls, about {input:,} tokens in and {output:,} out",
        estimate.calls,
        input=round(estimate.input_tokens, -2),
        output=round(estimate.output_tokens, -2),
    )
    return f"{size} ({cost_text(cost, rough=bool(cost))})"


def dialog(source: Source, judge: Judge, repeats: int = 1, retrying: Evaluation | None = None) -> None:
    """Shows the cost and asks."""

    def body() -> None:
        source.require_works()
        provider = provider_for(judge, state.store())
        priced, st.session_state["priced"] = st.session_state.get("priced"), provider.identity
        plan = Plan(judge, source.works, provider.identity, repeats)
        if retrying:
            recover_replies(retrying, plan)
        estimate = Batch(provider, plan.requests).estimate()
        what = ngettext(
            "Judge {n} work with {model}, and save the copy as a new MLflow run.",
            "Judge {n} works with {model}, and save the copies as a new MLflow run.",
            len(source.works),
            model=judge.model,
        )
        st.markdown(f"{md(what)}\n\n**{md(estimate_text(estimate, provider))}**")
        st.caption(_("Already paid for: {n:,}. The source traces gain no verdict.", n=estimate.cached))
        if cap := saved_cap():
            st.caption(md(_("It pauses at the spending cap of {cap}.", cap=dollars(cap))))
        name = st.text_input(_("Name of the new run"), placeholder=_("optional"))
        if st.button(_("Start"), type="primary"):
            # Tied to the model whose cost was on the screen, in case its endpoint was just repointed.
            _start(source, replace(judge, identity=judge.identity or priced), repeats, name.strip() or None)
            controls.close_dialog()

    controls.dialog("evaluate", _("Evaluate the whole run"), body, "small")


def retry_button(evaluation: Evaluation) -> None:
    st.button(_("Retry failed"), icon=":material/replay:", on_click=controls.open_dialog, args=["evaluate"])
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

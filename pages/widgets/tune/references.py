"""The references' expectations on Tune: run after each preview, listed, added and removed."""

from functools import partial

import streamlit as st

from pages.widgets.shared import actions, annotation_cache, controls, reader, view
from pages.widgets.shared.notices import md
from pages.widgets.tune.tune_state import TuneState
from sanso.base import settings
from sanso.base.i18n import _, ngettext
from sanso.domain.expectations import Expectation, ExpectationKind, ExpectationResult
from sanso.domain.scale import ONE_TO_FIVE, Range, Scale, Value
from sanso.views.agreement.expectations import outcome_table
from sanso.workflows.annotations import Annotations
from sanso.workflows.expectations import Regression, check_after
from sanso.workflows.jobs import Job
from sanso.workflows.preview import Preview


def misjudgements(tune: TuneState) -> list[Expectation]:
    """The expectations that take a model call, for the references in the preview."""
    keys = {work.key for work in tune.works}
    return [
        e for e in annotation_cache.at_hand(tune.source).expectations if e.kind == "never" and e.work in keys
    ]


def follow(tune: TuneState) -> None:
    """Once the preview that was just started is in, have the model look for the misjudgements."""
    expectations = misjudgements(tune)
    if expectations and tune.provider:
        plan, keys = tune.preview().plan, {expectation.work for expectation in expectations}
        references = Preview(
            plan.judge, [w for w in plan.works if w.key in keys], tune.provider, plan.repeats
        )
        tune.follow_with(partial(check_after, tune.calls, expectations, references))


def summary(tune: TuneState, annotations: Annotations) -> None:
    if not (regression := _regression(tune, annotations)):
        return
    statuses = [outcome.status for outcome in regression.outcomes]
    line = _("References: {met} of {total} expectations met", met=statuses.count("pass"), total=len(statuses))
    if unchecked := statuses.count("unchecked"):
        line += " · " + _("{n} not checked", n=unchecked)
    if failed := [outcome.expectation for outcome in regression.outcomes if outcome.status == "fail"]:
        work = next(work for work in annotations.works if work.key == failed[0].work)
        line += f" · :orange[:material/warning:] **{md(work.label)}**: {md(failed[0].describe(tune.rubric))}"
    st.markdown(f":small[{line}]" if not failed else line)


def draw(tune: TuneState, annotations: Annotations) -> None:
    references = {work.key: work for work in annotations.works if work.reference}
    if settings.read_only() and not annotations.expectations:
        return
    st.markdown("**" + _("Reference works") + "**")
    if not references:
        st.caption(_("Attach reference works on the Runs page, and they can guard every edit."))
        return
    regression, writable = _regression(tune, annotations), not settings.read_only()
    outcomes = (
        regression.outcomes
        if regression
        else [ExpectationResult(e, "unchecked") for e in annotations.expectations]
    )

    def clicked(choice: dict[str, str]) -> None:
        if "work" in choice:
            reader.open_work(choice)
        else:
            controls.open_dialog(f"remove {choice['remove']}")

    if outcomes:
        view.html(outcome_table(outcomes, references, tune.rubric, writable), "expectations", clicked)
    else:
        st.caption(_("Say what the judge must or must not do with a reference, and every edit is checked."))
    if (job := tune.follow_up) and job.error:
        st.error(md(job.error))
    if writable:
        with st.container(horizontal=True, gap="small"):
            title = _("Add an expectation")
            controls.opener(title, "expect", icon=":material/add:")
            if regression and regression.calls and not (job and not job.done):
                label = ngettext("Check: {n} call", "Check: {n} calls", regression.calls)
                actions.button(label, partial(follow, tune))
        controls.dialog("expect", title, partial(_add, tune, annotations), "small")
        for expectation in annotations.expectations:
            ask = partial(_remove, tune, annotations, expectation)
            controls.dialog(
                f"remove {expectation.id}", _("Remove this expectation for everyone?"), ask, "small"
            )


def _regression(tune: TuneState, annotations: Annotations) -> Regression | None:
    if not (tune.provider and annotations.expectations):
        return None
    # Looked at first, so that a check that ends while this is drawn still redraws the page.
    if (job := tune.follow_up) and not job.done:
        _redraw_after(job)
    preview = tune.preview()
    return Regression(annotations.expectations, preview.results, preview.plan.judge, tune.provider)


@st.fragment(run_every=0.5)
def _redraw_after(job: Job[None]) -> None:
    if job.done:
        st.rerun()


def _add(tune: TuneState, annotations: Annotations) -> None:
    works = controls.distinct({work.key: work.label for work in annotations.works if work.reference})
    kinds: dict[ExpectationKind, str] = {
        "never": _("A misjudgement never appears"),
        "at_least": _("Scores at least"),
        "at_most": _("Scores at most"),
        "above_generated": _("Scores above the generated works"),
    }
    names = tune.rubric.names("quality")
    criteria = controls.distinct({"": _("All quality criteria")} | {n: tune.rubric.label(n) for n in names})
    work = st.selectbox(_("Reference work"), list(works), format_func=works.__getitem__)
    kind = st.radio(_("Expectation"), list(kinds), format_func=kinds.__getitem__)
    criterion = st.selectbox(_("Criterion"), list(criteria), format_func=criteria.__getitem__)
    text = st.text_area(_("What the judge must not do")) if kind == "never" else ""
    about = Expectation(work, "at_least", criterion).criteria(tune.rubric)
    scale = tune.rubric.scales[about[0]] if about else ONE_TO_FIVE
    score = _ask_score(scale) if kind in ("at_least", "at_most") else None

    def add() -> None:
        annotations.expect(Expectation(work, kind, criterion, score, text.strip()), tune.rubric)
        controls.close_dialog()

    actions.submit(_("Add"), add)


def _ask_score(scale: Scale) -> Value:
    if isinstance(scale, Range):
        return st.number_input(_("Score"), scale.low, scale.high, scale.low + scale.span / 2, scale.step / 2)
    return st.selectbox(_("Score"), scale.values)


def _remove(tune: TuneState, annotations: Annotations, expectation: Expectation) -> None:
    def remove() -> None:
        annotations.stop_expecting(expectation)
        controls.close_dialog()

    st.markdown(md(expectation.describe(tune.rubric)))
    actions.submit(_("Remove"), remove, on=expectation.id)

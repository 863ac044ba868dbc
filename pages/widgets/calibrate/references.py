"""The references' expectations on Tune: run after each preview, listed, added and removed."""

from functools import partial

import streamlit as st

from core import settings
from core.actions.preview import Preview
from core.actions.ratings import Ledger
from core.actions.regression import Outcome, Regression, check_after
from core.expectations import Expectation, Kind
from core.i18n import _, ngettext
from core.markup.expectations import outcome_table
from core.tasks import Task

from .. import controls, reader, view
from ..notices import guarded, md
from ..tune.bench import Bench
from . import ledgers


def misjudgements(bench: Bench) -> list[Expectation]:
    """The expectations that take a model call, for the references in the preview."""
    keys = {work.key for work in bench.works}
    return [e for e in ledgers.at_hand(bench.source).expectations if e.kind == "never" and e.work in keys]


def follow(bench: Bench) -> None:
    """Once the preview that was just started is in, have the model look for the misjudgements."""
    expectations = misjudgements(bench)
    if expectations and bench.provider:
        plan, keys = bench.preview().plan, {expectation.work for expectation in expectations}
        references = Preview(
            plan.judge, [w for w in plan.works if w.key in keys], bench.provider, plan.repeats
        )
        bench.follow_with(Task("", partial(check_after, bench.job, expectations, references)))


def summary(bench: Bench, ledger: Ledger) -> None:
    if not (regression := _regression(bench, ledger)):
        return
    statuses = [outcome.status for outcome in regression.outcomes]
    line = _("References: {met} of {total} expectations met", met=statuses.count("pass"), total=len(statuses))
    if unchecked := statuses.count("unchecked"):
        line += " · " + _("{n} not checked", n=unchecked)
    if failed := [outcome.expectation for outcome in regression.outcomes if outcome.status == "fail"]:
        work = next(work for work in ledger.works if work.key == failed[0].work)
        line += f" · :orange[:material/warning:] **{md(work.label)}**: {md(failed[0].describe(bench.rubric))}"
    st.markdown(f":small[{line}]" if not failed else line)


def draw(bench: Bench, ledger: Ledger) -> None:
    references = {work.key: work for work in ledger.works if work.reference}
    st.markdown("**" + _("Reference works") + "**")
    if not references:
        st.caption(_("Attach reference works on the Runs page, and they can guard every edit."))
        return
    regression, writable = _regression(bench, ledger), not settings.read_only()
    outcomes = regression.outcomes if regression else [Outcome(e, "unchecked") for e in ledger.expectations]

    def clicked(choice: dict[str, str]) -> None:
        if "work" in choice:
            reader.open_work(choice)
        else:
            controls.open_dialog(f"remove {choice['remove']}")

    if outcomes:
        view.html(outcome_table(outcomes, references, bench.rubric, writable), "expectations", clicked)
    else:
        st.caption(_("Say what the judge must or must not do with a reference, and every edit is checked."))
    if (task := bench.follow_up) and task.error:
        st.error(md(task.error))
    if writable:
        with st.container(horizontal=True, gap="small"):
            title = _("Add an expectation")
            st.button(title, icon=":material/add:", on_click=controls.open_dialog, args=["expect"])
            if regression and regression.calls and not (task and not task.done):
                label = ngettext("Check: {n} call", "Check: {n} calls", regression.calls)
                st.button(label, on_click=guarded(follow), args=[bench])
        controls.dialog("expect", title, partial(_add, bench, ledger), "small")
        for expectation in ledger.expectations:
            ask = partial(_remove, bench, ledger, expectation)
            controls.dialog(
                f"remove {expectation.id}", _("Remove this expectation for everyone?"), ask, "small"
            )


def _regression(bench: Bench, ledger: Ledger) -> Regression | None:
    if not (bench.provider and ledger.expectations):
        return None
    # Looked at first, so that a check that ends while this is drawn still redraws the page.
    if (task := bench.follow_up) and not task.done:
        _redraw_after(task)
    preview = bench.preview()
    return Regression(ledger.expectations, preview.results, preview.plan.judge, bench.provider)


@st.fragment(run_every=0.5)
def _redraw_after(task: Task[None]) -> None:
    if task.done:
        st.rerun()


def _add(bench: Bench, ledger: Ledger) -> None:
    works = controls.distinct({work.key: work.label for work in ledger.works if work.reference})
    kinds: dict[Kind, str] = {
        "never": _("A misjudgement never appears"),
        "at_least": _("Scores at least"),
        "at_most": _("Scores at most"),
        "above_generated": _("Scores above the generated works"),
    }
    names = bench.rubric.names("quality")
    criteria = controls.distinct({"": _("All quality criteria")} | {n: bench.rubric.label(n) for n in names})
    work = st.selectbox(_("Reference work"), list(works), format_func=works.__getitem__)
    kind = st.radio(_("Expectation"), list(kinds), format_func=kinds.__getitem__)
    criterion = st.selectbox(_("Criterion"), list(criteria), format_func=criteria.__getitem__)
    with st.form("expectation", border=False):
        text = st.text_area(_("What the judge must not do")) if kind == "never" else ""
        bounded = kind in ("at_least", "at_most")
        score = st.number_input(_("Score"), 1.0, 5.0, 3.0, 0.5) if bounded else None
        if st.form_submit_button(_("Add"), type="primary"):
            ledger.expect(Expectation(work, kind, criterion, score, text.strip()))
            controls.close_dialog()


def _remove(bench: Bench, ledger: Ledger, expectation: Expectation) -> None:
    st.markdown(md(expectation.describe(bench.rubric)))
    if st.button(_("Remove"), key="remove-expectation", type="primary"):
        ledger.stop_expecting(expectation)
        controls.close_dialog()

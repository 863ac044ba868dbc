"""What the draft does to agreement with people, and to the references' expectations."""

import streamlit as st

from core import settings
from core.actions.preview import Preview
from core.actions.ratings import Ledger
from core.actions.rewrite import effects, measured_works
from core.actions.waiting import finish, judging_only
from core.analysis import shifts
from core.i18n import _
from core.judge.runner import runner
from core.markup.agreement import effect_table, move
from core.tasks import Progress

from .. import jobs, model_picker, paying, reader, view
from ..calibrate import ledgers, references, suggestions
from ..evaluate import estimate_text
from ..notices import guarded, md
from . import editor
from .bench import Bench

_IN_SUMMARY = 2


def summary(bench: Bench) -> None:
    ledger = ledgers.at_hand(bench.source)
    if bench.baseline and (names := _edited(bench, ledger)):
        found = effects(bench.preview(bench.baseline).results, bench.preview().results, ledger)
        moved = sorted(
            (name for name in names if found[name].before), key=lambda name: -abs(found[name].gain)
        )
        for name in moved[:_IN_SUMMARY]:
            line = _(
                "Agreement with people on {name} (n = {n:,}): exact {exact}, mean gap {gap}",
                name=bench.rubric.label(name),
                n=found[name].after.n,
                exact=move(found[name], "exact"),
                gap=move(found[name], "mean_gap"),
            )
            st.markdown(f":small[{md(line)}]")
    references.summary(bench, ledger)


def draw(bench: Bench) -> None:
    ledger, chosen = ledgers.of(bench.source), editor.chosen_part(bench.rubric)
    rated = ledger.placed(bench.rubric).ratings
    st.markdown("**" + _("Agreement with people") + "**")
    with st.container():
        if not rated:
            st.caption(_("Rate some works, and this shows whether an edit brings the judge closer to you."))
            st.page_link("pages/rate.py", label=_("Go to Rate"), icon=":material/arrow_forward:")
        elif bench.provider is None:
            st.caption(_("Choose a judge model to measure the draft against the ratings."))
        else:
            edited = _edited(bench, ledger)
            _agreement(bench, ledger, [n for n in rated if n == chosen or n in edited] or list(rated))
    with st.container():
        if bench.provider and chosen in bench.rubric.criteria and not settings.read_only():
            suggestions.draw(bench, ledger, chosen)
    references.draw(bench, ledger)
    if bench.provider:
        reader.verdict_dialog(bench.preview().results, _("Preview by {model}", model=bench.provider.model))


def _edited(bench: Bench, ledger: Ledger) -> dict[str, str]:
    """The rated criteria that the last edit changed, each with its earlier name."""
    affected = shifts.affected(bench.baseline.rubric, bench.rubric) if bench.baseline else {}
    return {name: was for name, was in affected.items() if name in ledger.placed(bench.rubric).ratings}


def _agreement(bench: Bench, ledger: Ledger, names: list[str]) -> None:
    """On all the rated works, and not only the preview's. Of held-out works only figures are shown."""
    assert bench.provider is not None
    works, provider = measured_works(ledger.works, ledger.placed(bench.rubric).works), bench.provider
    sides = [(bench.rubric, names)]
    if bench.baseline and (edited := _edited(bench, ledger)):
        sides.append((bench.baseline.rubric, list(edited.values())))
    after, *before = (
        Preview(
            judging_only(model_picker.judge_for(rubric, bench.source), only), works, provider, bench.repeats
        )
        for rubric, only in sides
    )
    found = effects(before[0].results if before else None, after.results, ledger)
    view.html(effect_table(found, ledger.held_out, bench.rubric), "tune-agreement")
    if reworded := [bench.rubric.label(name) for name, effect in found.items() if effect.after.reworded]:
        names_text = ", ".join(reworded)
        st.caption(md(_("Reworded since it was rated: {names}. The ratings still count.", names=names_text)))
    requests = {key: request for side in (after, *before) for key, request in side.requests.items()}
    estimate = runner().estimate(requests)

    def work(progress: Progress) -> jobs.Finished:
        finish(job := runner().submit(provider, requests, urgent=True), progress)
        return jobs.Finished(jobs.usage_text(job.calls, job.usage), troubled=bool(job.errors))

    def start() -> None:
        paying.require_same_model(provider)
        jobs.post(title, work)

    if estimate.calls and not settings.read_only():
        with st.container(horizontal=True, vertical_alignment="center"):
            title = _("Judge the rated works")
            st.button(title, icon=":material/play_arrow:", on_click=guarded(start))
            st.caption(md(estimate_text(estimate)))

"""What the draft does to agreement with people, and to the references' expectations."""

import streamlit as st

from pages.widgets.shared import annotation_cache, jobs, model_picker, paying, reader, view
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import guarded, md
from pages.widgets.tune import editor, references, suggestions
from pages.widgets.tune.tune_state import TuneState
from sanso.analysis import shifts
from sanso.base import settings
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.llm.batch import Batch
from sanso.views.agreement.markup import effect_table, move
from sanso.workflows.annotations import Annotations
from sanso.workflows.preview import Preview, judging_only
from sanso.workflows.rewrite import effects, measured_works
from sanso.workflows.spending import usage_text

_IN_SUMMARY = 2


def summary(tune: TuneState) -> None:
    annotations = annotation_cache.at_hand(tune.source)
    if tune.baseline and (names := _edited(tune, annotations)):
        found = effects(tune.preview(tune.baseline).results, tune.preview().results, annotations)
        moved = sorted(
            (name for name in names if found[name].before), key=lambda name: -abs(found[name].gain)
        )
        for name in moved[:_IN_SUMMARY]:
            line = _(
                "Agreement with people on {name} (n = {n:,}): exact {exact}, mean gap {gap}",
                name=tune.rubric.label(name),
                n=found[name].after.n,
                exact=move(found[name], "exact"),
                gap=move(found[name], "mean_gap"),
            )
            st.markdown(f":small[{md(line)}]")
    references.summary(tune, annotations)


def draw(tune: TuneState) -> None:
    annotations, chosen = annotation_cache.of(tune.source), editor.chosen_part(tune.rubric)
    rated = annotations.placed(tune.rubric).ratings
    st.markdown("**" + _("Agreement with people") + "**")
    with st.container():
        if not rated:
            st.caption(_("Rate some works, and this shows whether an edit brings the judge closer to you."))
            st.page_link("pages/rate.py", label=_("Go to Rate"), icon=":material/arrow_forward:")
        elif tune.provider is None:
            st.caption(_("Choose a judge model to measure the draft against the ratings."))
        else:
            edited = _edited(tune, annotations)
            _agreement(tune, annotations, [n for n in rated if n == chosen or n in edited] or list(rated))
    with st.container():
        if tune.provider and chosen in tune.rubric.criteria and not settings.read_only():
            suggestions.draw(tune, annotations, chosen)
    references.draw(tune, annotations)
    if tune.provider:
        reader.verdict_dialog(tune.preview().results, _("Preview by {model}", model=tune.provider.model))


def _edited(tune: TuneState, annotations: Annotations) -> dict[str, str]:
    """The rated criteria that the last edit changed, each with its earlier name."""
    affected = shifts.affected(tune.baseline.rubric, tune.rubric) if tune.baseline else {}
    return {name: was for name, was in affected.items() if name in annotations.placed(tune.rubric).ratings}


def _agreement(tune: TuneState, annotations: Annotations, names: list[str]) -> None:
    """On all the rated works, and not only the preview's. Of held-out works only figures are shown."""
    assert tune.provider is not None
    works, provider = measured_works(annotations.works, annotations.placed(tune.rubric).works), tune.provider
    sides = [(tune.rubric, names)]
    if tune.baseline and (edited := _edited(tune, annotations)):
        sides.append((tune.baseline.rubric, list(edited.values())))
    after, *before = (
        Preview(
            judging_only(model_picker.judge_for(rubric, tune.source), only), works, provider, tune.repeats
        )
        for rubric, only in sides
    )
    found = effects(before[0].results if before else None, after.results, annotations)
    view.html(effect_table(found, annotations.held_out, tune.rubric), "tune-agreement")
    if reworded := [tune.rubric.label(name) for name, effect in found.items() if effect.after.reworded]:
        names_text = ", ".join(reworded)
        st.caption(md(_("Reworded since it was rated: {names}. The ratings still count.", names=names_text)))
    batch = Batch(
        provider, {key: request for side in (after, *before) for key, request in side.requests.items()}
    )
    estimate = batch.estimate()

    def work(progress: Progress) -> jobs.Finished:
        calls = batch.run(progress)
        return jobs.Finished(usage_text(calls.calls, calls.usage), troubled=bool(calls.errors))

    def start() -> None:
        paying.require_same_model(provider)
        jobs.post(title, work)

    if estimate.calls and not settings.read_only():
        with st.container(horizontal=True, vertical_alignment="center"):
            title = _("Judge the rated works")
            st.button(title, icon=":material/play_arrow:", on_click=guarded(start))
            st.caption(md(estimate_text(estimate)))

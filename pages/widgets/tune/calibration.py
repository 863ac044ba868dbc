"""What the draft does to agreement with people, and to the references' expectations."""

import streamlit as st

from pages.widgets.agreement import links
from pages.widgets.shared import actions, annotation_cache, model_picker, paying, reader, view
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import md
from pages.widgets.tune import editor, first_draft, improving, references
from pages.widgets.tune.tune_state import TuneState
from sanso.base import settings
from sanso.base.i18n import _
from sanso.views.agreement import text
from sanso.views.agreement.markup import effect_table, move
from sanso.workflows.annotations import Annotations
from sanso.workflows.measuring import Measurement, edit_effects, edited_targets
from sanso.workflows.models import Provider

_IN_SUMMARY = 2


def summary(tune: TuneState) -> None:
    annotations = annotation_cache.at_hand(tune.source)
    if tune.baseline and (names := edited_targets(tune.baseline.rubric, tune.rubric, annotations)):
        found = edit_effects(tune.preview(tune.baseline).results, tune.preview().results, annotations, names)
        for effect in sorted(found.values(), key=lambda effect: -effect.moved)[:_IN_SUMMARY]:
            sides = effect.before, effect.after
            line = _(
                "Agreement with people on {name} (n = {n:,}): exact {exact}, mean gap {gap}",
                name=effect.after.target.label,
                n=effect.n,
                exact=move(sides, "exact"),
                gap=move(sides, "mean_gap"),
            )
            st.markdown(f":small[{md(line)}]")
    references.summary(tune, annotations)


def draw(tune: TuneState) -> None:
    annotations, writable = annotation_cache.of(tune.source), not settings.read_only()
    st.markdown("**" + _("Agreement with people") + "**")
    with st.container():
        links.draw(annotations, tune.rubric)
    with st.container():
        if annotations.placed(tune.rubric).ratings and tune.provider:
            _agreement(tune, annotations, tune.provider)
            if writable:
                improving.draw(tune, annotations, tune.provider)
        elif not writable:
            st.caption(_("No data"))
        elif annotations.placed(tune.rubric).ratings:
            st.caption(_("Choose a judge model to measure the draft against the ratings."))
        else:
            st.caption(_("Rate some works, and this shows whether an edit brings the judge closer to you."))
            st.page_link("pages/rate.py", label=_("Go to Rate"), icon=":material/arrow_forward:")
    references.draw(tune, annotations)
    if writable and tune.rubric.criteria:
        st.markdown("**" + _("Start again") + "**")
        first_draft.button(tune)
    if tune.provider:
        reader.verdict_dialog(tune.preview().results, _("Preview by {model}", model=tune.provider.model))


def _agreement(tune: TuneState, annotations: Annotations, provider: Provider) -> None:
    """On all the rated works, and not only the preview's. Of held-out works only figures are shown."""
    judge, baseline = model_picker.judge_for(tune.rubric, tune.source), tune.baseline
    measured = Measurement(
        annotations,
        judge,
        baseline.rubric if baseline else None,
        editor.chosen_part(tune.rubric),
        provider,
        tune.repeats,
    )
    found = measured.criteria.values()
    held_out = annotations.held_out_from(tune.rubric)
    view.html(effect_table(measured.criteria, measured.effects, held_out), "tune-agreement")
    notes = [
        note for a in found if a.n or a.ties for note in text.left_out(a.target.label, a.undecided, a.ties)
    ]
    if measured.effects:
        notes.insert(0, _("The arrows show what your last edit did."))
    if reworded := [agreement.target.label for agreement in found if agreement.reworded]:
        notes.append(text.reworded_text(reworded))
    if notes:
        st.caption(md(" ".join(notes)))
    batch, title = measured.batch, _("Judge the rated works")
    if (estimate := batch.estimate()).calls and not settings.read_only():
        with st.container(horizontal=True, vertical_alignment="center"):
            on = [judge.fingerprint, str(provider.identity), estimate.calls]
            actions.button(title, lambda: paying.start(title, batch), on=on, icon=":material/play_arrow:")
            st.caption(md(estimate_text(estimate)))

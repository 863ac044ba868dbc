"""Draft: a first rubric from the run's reference works, its feedback or a sentence on the goal."""

from functools import partial

import streamlit as st

from pages.widgets.shared import actions, annotation_cache, controls, data, draft, jobs, model_picker, view
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import md
from pages.widgets.shared.offers import Offer
from pages.widgets.tune.tune_state import TuneState
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.drafted import Drafted
from sanso.domain.links import label_of
from sanso.views.agreement.offers import drafted_criteria
from sanso.workflows.annotations import Annotations
from sanso.workflows.first_draft import Drafter, Material, rated_in, references_in


def button(tune: TuneState, primary: bool = False) -> None:
    title = _("Draft a rubric")
    controls.opener(
        title, "draft", icon=":material/auto_awesome:", type="primary" if primary else "secondary"
    )
    controls.dialog("draft", title, partial(_body, tune), "large")


def _body(tune: TuneState) -> None:
    offer, annotations = Offer("draft", tune.draft.key, tune.source.run.id), annotation_cache.of(tune.source)
    if offer.running:
        st.info(_("Drafting…"))
    elif offer.value:
        _show(tune, annotations, offer, offer.value)
    else:
        _ask(tune, annotations, offer)


def _ask(tune: TuneState, annotations: Annotations, offer: Offer) -> None:
    if (provider := tune.provider) is None:
        st.info(md(tune.problem or _("Choose a judge model first. It writes the draft.")))
        return
    if offer.error:
        st.error(md(offer.error))
    kinds: list[Material] = []
    if (rated := rated_in(annotations)) and st.checkbox(_("Works with feedback: {n:,}", n=len(rated)), True):
        kinds.append("feedback")
    if (references := references_in(annotations)) and st.checkbox(
        _("Reference works: {n:,}", n=len(references)), True
    ):
        kinds.append("references")
    goal = st.text_area(_("The goal"), placeholder=_("In a sentence: what should a good text do?"))
    if "feedback" in kinds and annotations.held_out:
        st.caption(_("Held out, to test the rubric: {n:,} more.", n=len(annotations.held_out)))
    judge, title = model_picker.judge_for(tune.rubric, tune.source), _("Draft a rubric")

    def drafter() -> Drafter:
        return Drafter(annotations, judge, provider, material=kinds, goal=goal, attempt=offer.attempt)

    def start() -> None:
        offer.start(title, provider, partial(work, drafter()))

    def work(ready: Drafter, progress: Progress) -> jobs.Finished:
        return jobs.Finished(_("It is on Tune, under “Draft a rubric”."), value=ready.draft(progress))

    if kinds or goal.strip():
        st.caption(md(estimate_text(drafter().estimate)))
    else:
        st.caption(_("It takes one call."))
    actions.submit(_("Write the draft"), start, on=str(provider.identity))


def _show(tune: TuneState, annotations: Annotations, offer: Offer, drafted: Drafted) -> None:
    def accept() -> None:
        if drafted.links:
            annotations.link(drafted.links)
            data.refresh()
        draft.edit(tune.draft, lambda _present: drafted.rubric)
        controls.close_dialog()

    view.html(drafted_criteria(drafted), "drafted")
    for name, target in drafted.links.items():
        st.caption(
            md(
                _(
                    "The feedback {name} will count as “{target}”.",
                    name=name,
                    target=label_of(drafted.rubric, target),
                )
            )
        )
    if tune.rubric.criteria:
        st.caption(_("It replaces the present rubric. Undo brings that back."))
    offer.buttons(accept)

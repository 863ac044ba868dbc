"""“Suggest a rewrite”: a diff with its measured effect, which changes nothing until it is accepted."""

from collections import Counter

import streamlit as st

from pages.widgets.shared import draft, jobs, model_picker, paying, view
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import guarded, md
from pages.widgets.tune.tune_state import TuneState
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.views.agreement.markup import effect_table
from sanso.views.shared.elements import join, tag
from sanso.views.tuning.markup import text_diff
from sanso.workflows.annotations import Annotations
from sanso.workflows.jobs import JOBS
from sanso.workflows.rewrite import Rewriter, Suggestion

Slot = tuple[str, str, str]
_suggested: dict[Slot, Suggestion] = {}  # in the process, like the jobs that make them
_discarded: Counter[Slot] = Counter()


def draw(tune: TuneState, annotations: Annotations, name: str) -> None:
    slot = tune.draft.key, tune.source.run.id, name
    suggestion = _suggested.get(slot)
    if suggestion and suggestion.old_text == tune.rubric.criteria[name].text:
        _show(tune, slot, suggestion)
        return
    if (job := JOBS.find(slot)) and not job.done:
        st.info(_("Asking for a rewrite, and measuring it…"))
        return
    assert tune.provider is not None
    judge = model_picker.judge_for(tune.rubric, tune.source)
    rewriter, label = Rewriter(annotations, judge, name, tune.provider, tune.repeats), tune.rubric.label(name)
    if not (rewriter.works or rewriter.faults):
        return

    def start() -> None:
        paying.require_same_model(rewriter.provider)
        jobs.post(_("Suggest a rewrite"), work, slot)

    def work(progress: Progress) -> jobs.Finished:
        _suggested[slot] = rewriter.suggest(_discarded[slot], progress)
        return jobs.Finished(_("It is on Tune's Calibration tab, under {name}", name=label))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(_("Suggest a rewrite"), icon=":material/auto_fix_high:", on_click=guarded(start))
        st.caption(
            md(
                _(
                    "For {name}, with measuring it: up to {cost}.",
                    name=label,
                    cost=estimate_text(rewriter.estimate),
                )
            )
        )


def _show(tune: TuneState, slot: Slot, suggestion: Suggestion) -> None:
    def accept() -> None:
        draft.edit(tune.draft, suggestion.apply)
        _suggested.pop(slot, None)

    def discard() -> None:
        _suggested.pop(slot, None)
        _discarded[slot] += 1

    name = suggestion.criterion
    parts = [
        tag("b", _("Suggested rewrite of {name}", name=tune.rubric.label(name))),
        tag("p", suggestion.reason, css="muted"),
        text_diff(suggestion.old_text, suggestion.text),
        effect_table({name: suggestion.effect}, suggestion.held_out, tune.rubric),
    ]
    with st.container(border=True, gap="small"):
        view.html(join(parts), "suggestion")
        with st.container(horizontal=True, gap="small"):
            st.button(_("Accept"), type="primary", on_click=guarded(accept))
            st.button(_("Discard"), on_click=discard)

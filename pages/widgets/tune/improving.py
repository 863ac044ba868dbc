"""Improve: new wordings as diffs, with what the held-out works say of them."""

from dataclasses import replace

import streamlit as st

from pages.widgets.shared import actions, draft, jobs, model_picker, view
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import md
from pages.widgets.shared.offers import Offer
from pages.widgets.tune.tune_state import TuneState
from sanso.analysis.improvement import Improvement
from sanso.base.i18n import _, ngettext
from sanso.base.progress import Progress
from sanso.views.agreement.offers import rewordings
from sanso.workflows.annotations import Annotations
from sanso.workflows.improving import Improver
from sanso.workflows.models import Provider


def draw(tune: TuneState, annotations: Annotations, provider: Provider) -> None:
    offer = Offer("improve", tune.draft.key, tune.source.run.id)
    if offer.running:
        st.info(_("Trying new wordings, and measuring them…"))
        return
    judge = model_picker.judge_for(tune.rubric, tune.source)
    improvement: Improvement | None = offer.value
    if improvement and improvement.holds_for(replace(judge, identity=provider.identity)):
        view.html(rewordings(improvement), "improvement")
        offer.buttons((lambda: draft.edit(tune.draft, improvement.apply)) if improvement.texts else None)
        return
    if improvement:
        st.warning(_("The judge has changed since the new wordings were measured, so they are withdrawn."))
    elif offer.error:
        st.error(md(offer.error))
    improver = Improver(annotations, judge, provider, repeats=tune.repeats, attempt=offer.attempt)
    if not improver.searches:
        return
    title, place = _("Improve"), {"run": tune.source.run.id}

    def work(progress: Progress) -> jobs.Finished:
        found = improver.improve(progress)
        message = _("New wordings: {n}. See Tune's Calibration tab.", n=len(found.texts))
        if failed := found.failed_calls:
            message += " · " + ngettext("{n} error", "{n} errors", failed)
        return jobs.Finished(message, "pages/tune.py", place, troubled=bool(failed), value=found)

    with st.container(horizontal=True, vertical_alignment="center"):
        actions.button(
            title,
            lambda: offer.start(title, provider, work),
            on=[judge.fingerprint, str(provider.identity)],
            icon=":material/auto_fix_high:",
        )
        cost = estimate_text(improver.estimate)
        st.caption(md(_("Tries new wordings of every rated criterion: up to {cost}.", cost=cost)))

"""“Suggest a rewrite”: a diff with its measured effect, which changes nothing until it is accepted."""

from collections import Counter

import streamlit as st

from core.actions.ratings import Ledger
from core.actions.rewrite import Rewriter, Suggestion
from core.i18n import _
from core.markup.agreement import effect_table
from core.markup.changes import text_diff
from core.markup.elements import join, tag
from core.tasks import Progress, Task

from .. import draft, jobs, model_picker, paying, view
from ..evaluate import estimate_text
from ..notices import guarded, md
from ..tune.bench import Bench

Slot = tuple[str, str, str]
_suggested: dict[Slot, Suggestion] = {}  # in the process, like the jobs that make them
_asking: dict[Slot, Task[jobs.Finished]] = {}
_discarded: Counter[Slot] = Counter()


def draw(bench: Bench, ledger: Ledger, name: str) -> None:
    slot = bench.draft.key, bench.source.run.id, name
    suggestion = _suggested.get(slot)
    if suggestion and suggestion.old_text == bench.rubric.criteria[name].text:
        _show(bench, slot, suggestion)
        return
    if (task := _asking.get(slot)) and not task.done:
        st.info(_("Asking for a rewrite, and measuring it…"))
        return
    assert bench.provider is not None
    judge = model_picker.judge_for(bench.rubric, bench.source)
    rewriter, label = Rewriter(ledger, judge, name, bench.provider, bench.repeats), bench.rubric.label(name)
    if not (rewriter.works or rewriter.faults):
        return

    def start() -> None:
        paying.require_same_model(rewriter.provider)
        _asking[slot] = jobs.post(_("Suggest a rewrite"), work)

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


def _show(bench: Bench, slot: Slot, suggestion: Suggestion) -> None:
    def accept() -> None:
        draft.edit(bench.draft, suggestion.apply)
        _suggested.pop(slot, None)

    def discard() -> None:
        _suggested.pop(slot, None)
        _discarded[slot] += 1

    name = suggestion.criterion
    parts = [
        tag("b", _("Suggested rewrite of {name}", name=bench.rubric.label(name))),
        tag("p", suggestion.reason, css="muted"),
        text_diff(suggestion.old_text, suggestion.text),
        effect_table({name: suggestion.effect}, suggestion.held_out, bench.rubric),
    ]
    with st.container(border=True, gap="small"):
        view.html(join(parts), "suggestion")
        with st.container(horizontal=True, gap="small"):
            st.button(_("Accept"), type="primary", on_click=guarded(accept))
            st.button(_("Discard"), on_click=discard)

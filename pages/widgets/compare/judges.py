"""Choosing one judge for all the versions."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.shared import controls, data, draft, frozen, model_picker, state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.frozen import FrozenJudge
from sanso.domain.judge import Judge
from sanso.domain.runs import Run
from sanso.workflows.browsing import Store, judge_of
from sanso.workflows.freezing import latest_frozen_for, pinned_judge
from sanso.workflows.works import Source


def pick(runs: Sequence[Run], source: Source, key: str) -> tuple[str, Judge | FrozenJudge] | None:
    """Draw the choice. It gives a name that identifies the judge, and None while there is none."""
    names, model = frozen.names(), model_picker.model()
    judged = {run.id: run for run in runs if run.kind == "evaluation"}
    live = [run for run in judged.values() if run.notes["judge"]["origin"] == "judged"]
    choices: dict[tuple[str, str], str] = {}
    latest = _latest_frozen(state.store(), source, (state.store().address, source.run.id, data.epoch()))
    if latest and all(run.started < latest.saved for run in live):
        choices["frozen", latest.name] = ""
    for run in live:
        if (name := run.notes.get("frozen", "")) in names:
            choices["frozen", name] = ""
        else:
            choices["same", run.id] = _("The judge of {name}", name=run.name)
    if model:
        for run in judged.values():
            choices["rubric", run.id] = _("The rubric of {name}, with {model}", name=run.name, model=model)
        choices["draft", ""] = _("The draft on the Tune page, with {model}", model=model)
    fitting = bool(choices)  # a judge that was frozen for other works is never paid for unasked
    choices |= {("frozen", name): _("Frozen: {name}", name=name) for name in names}
    if not choices:
        st.info(_("Choose a judge model in the sidebar first."))
        return None
    labels = controls.distinct(choices)
    choice = st.selectbox(_("Judge"), list(labels), 0 if fitting else None, labels.__getitem__, key=key)
    if choice is None:
        return None
    kind, which = choice
    chosen: Judge | FrozenJudge
    if kind == "frozen":
        chosen = frozen.load(which)
        st.caption(md(frozen.summary(chosen)))
        return which, chosen
    if kind == "same":
        chosen = pinned_judge(judged[which])
    else:
        rubric = judge_of(judged[which]).rubric if which else draft.for_source(source).history().head.rubric
        chosen = model_picker.judge_for(rubric, source)
    return repr(chosen), chosen


@st.cache_resource(ttl=60, max_entries=4, show_spinner=False)
def _latest_frozen(_store: Store, _source: Source, key: object) -> FrozenJudge | None:
    return latest_frozen_for(_store, _source)

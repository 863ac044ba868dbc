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
from sanso.workflows.judge_choice import offered_judges
from sanso.workflows.works import Source


def pick(runs: Sequence[Run], source: Source, key: str) -> tuple[str, Judge | FrozenJudge] | None:
    """Draw the choice. It gives a name that identifies the judge, and None while there is none."""
    latest = _latest_frozen(state.store(), source, (state.store().address, source.run.id, data.epoch()))
    choices, has_default = offered_judges(runs, frozen.names(), latest, model_picker.model())
    if not choices:
        st.info(_("Choose a judge model in the sidebar first."))
        return None
    labels = controls.distinct(choices)
    choice = st.selectbox(_("Judge"), list(labels), 0 if has_default else None, labels.__getitem__, key=key)
    if choice is None:
        return None
    kind, which = choice
    judged = {run.id: run for run in runs}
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

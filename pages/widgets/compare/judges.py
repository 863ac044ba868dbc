"""Choosing one judge for all the versions."""

from collections.abc import Sequence

import streamlit as st

from pages.widgets.shared import controls, draft, frozen, model_picker
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.frozen import FrozenJudge
from sanso.domain.judge import Judge
from sanso.domain.runs import Run
from sanso.workflows.browsing import judge_of
from sanso.workflows.freezing import pinned_judge
from sanso.workflows.works import Source


def pick(runs: Sequence[Run], source: Source, key: str) -> tuple[str, Judge | FrozenJudge] | None:
    """Draw the choice. It gives a name that identifies the judge, and None while a model is lacking."""
    names, model = frozen.names(), model_picker.model()
    judged = {run.id: run for run in runs if run.kind == "evaluation"}
    live = [run for run in judged.values() if run.notes["judge"]["origin"] == "judged"]
    choices: dict[tuple[str, str], str] = {}
    for run in live:
        if (name := run.notes.get("frozen", "")) in names:
            choices["frozen", name] = ""
        else:
            choices["same", run.id] = _("The judge of {name}", name=run.name)
    choices |= {("frozen", name): _("Frozen: {name}", name=name) for name in names}
    if model:
        for run in judged.values():
            choices["rubric", run.id] = _("The rubric of {name}, with {model}", name=run.name, model=model)
        choices["draft", ""] = _("The draft on the Tune page, with {model}", model=model)
    if not choices:
        st.info(_("Choose a judge model in the sidebar first."))
        return None
    labels = controls.distinct(choices)
    kind, which = st.selectbox(_("Judge"), list(labels), format_func=labels.__getitem__, key=key)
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

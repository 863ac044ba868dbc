"""Taking a rubric from the judges that a notebook's run used."""

from collections.abc import Callable

import streamlit as st

from pages.widgets.shared import actions, controls, data, evaluations, placing, state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric
from sanso.workflows.notebooks import judges_in, left_out, read_notebook, rubric_from


def offer(take: Callable[[Rubric], object]) -> None:
    """Draw the choice of a notebook's run, whose rubric the user can `take`."""
    opened = data.require_run()
    runs = {run.id: run for run in data.runs_in(opened.experiment_id) if run.is_evaluation and not run.kind}
    if not runs:
        st.info(_("No run in this experiment was judged with mlflow.genai.evaluate."))
        return
    labels = controls.distinct({run.id: evaluations.label(run) for run in runs.values()})
    first = list(runs).index(opened.id) if opened.id in runs else 0
    notebook = data.evaluation(st.selectbox(_("Notebook run"), list(labels), first, labels.__getitem__))
    judges = judges_in(notebook)
    layers, values = placing.fields(notebook, [name for name in notebook.unplaced if name in judges], "adopt")
    for sentence in left_out(notebook):
        st.caption(md(sentence))
    actions.submit(
        _("Use its instructions"),
        lambda: take(rubric_from(read_notebook(state.store(), notebook.run, layers, values))),
        on=notebook.run.id,
    )

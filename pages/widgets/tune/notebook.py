"""Taking a rubric from the judges that a notebook's run used."""

import streamlit as st

from pages.widgets.shared import controls, data, evaluations, state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.rubric import LAYERS, Rubric, layer_title
from sanso.domain.runs import Run
from sanso.store.notebook import IGNORED
from sanso.workflows.browsing import Store
from sanso.workflows.notebooks import read_notebook, rubric_from


def offer() -> Rubric | None:
    """Draw the choice of a notebook's run, and give its rubric once the user takes it."""
    found = data.runs_in(data.require_run().experiment_id)
    runs = {run.id: run for run in found if run.is_evaluation and not run.kind}
    if not runs:
        st.info(_("No run in this experiment was judged with mlflow.genai.evaluate."))
        return None
    labels = controls.distinct({run.id: evaluations.label(run) for run in runs.values()})
    run = runs[st.selectbox(_("Notebook run"), list(labels), format_func=labels.__getitem__)]
    notebook = _notebook(state.store(), run, run.id, data.epoch())
    choices = {str(layer): layer_title(layer) for layer in LAYERS} | {IGNORED: _("Leave out")}
    layers = {
        name: st.segmented_control(
            md(name), list(choices), format_func=choices.__getitem__, key=f"adopt {name}"
        )
        for name in notebook.unplaced
    }
    if st.button(_("Use its instructions"), type="primary"):
        placed = {name: layer for name, layer in layers.items() if layer}
        return rubric_from(read_notebook(state.store(), run, placed))
    return None


@st.cache_resource(max_entries=2, show_spinner=False)
def _notebook(_store: Store, _run: Run, run_id: str, epoch: float) -> Evaluation:
    return read_notebook(_store, _run)

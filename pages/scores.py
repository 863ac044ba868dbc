"""Scores: an evaluation's three layers."""

import streamlit as st

from core import settings
from core.i18n import _
from core.markup.scores import layer_cards
from pages.widgets import evaluate, evaluations, layers, reader, view
from pages.widgets.calibrate import files

evaluation = evaluations.pick(_("Scores"), meanwhile=layers.first_works)
results = evaluation.results

view.html(layer_cards(results), "cards")
with st.container():
    layers.errors(results, "scores")
    if evaluation.origin == "judged" and not results.errors.empty and not settings.read_only():
        evaluate.retry_button(evaluation)
layers.draw(results, "scores")
with st.container(horizontal=True, vertical_alignment="center"):
    files.export_button(evaluation)
    if evaluation.origin == "recorded":
        st.page_link(
            "pages/tune.py", label=_("Next: see what a rubric edit does"), icon=":material/arrow_forward:"
        )
reader.verdict_dialog(results, evaluation.provenance)

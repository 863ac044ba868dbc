"""Scores: an evaluation's three layers."""

import streamlit as st

from pages.widgets.shared import evaluations, files, layers, reader, view
from sanso.base.i18n import _
from sanso.views.scores.markup import layer_cards

evaluation = evaluations.pick(_("Scores"), meanwhile=layers.first_works)
results = evaluation.results

view.html(layer_cards(results), "cards")
with st.container():
    layers.errors(results, "scores")
    evaluations.offer_retry(evaluation)
layers.draw(results, "scores")
with st.container(horizontal=True, vertical_alignment="center"):
    files.export_button(evaluation)
    if evaluation.origin == "recorded":
        st.page_link(
            "pages/tune.py", label=_("Next: see what a rubric edit does"), icon=":material/arrow_forward:"
        )
reader.verdict_dialog(results, evaluation.provenance)

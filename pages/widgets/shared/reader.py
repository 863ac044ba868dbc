"""The dialog that opens a work: its text beside the judge's reasons."""

from collections.abc import Callable

import streamlit as st

from pages.widgets.shared import controls, state, view
from pages.widgets.shared.notices import md
from sanso.base.i18n import _, ngettext
from sanso.domain.results import Results
from sanso.domain.works import Work, count_characters
from sanso.views.scores import reading

_HEIGHT = 660


def open_work(choice: dict[str, str]) -> None:
    state.choose(work=choice["work"], criterion=choice.get("criterion"))
    controls.open_dialog("work")


def dialog(works: dict[str, Work], side: Callable[[Work], list[str]], caption: str = "") -> None:
    """`side` draws what stands beside the text, and gives the quotes to mark in it."""
    work = works.get(state.chosen("work") or "")
    if work is None:
        _forget()
        return

    def body() -> None:
        length = ngettext("{n} character", "{n} characters", count_characters(work.text))
        st.caption(md(" · ".join(filter(None, [work.id, length, _("reference") * work.reference, caption]))))
        left, right = st.columns([11, 9], gap="medium")
        with right.container(height=_HEIGHT, border=False):
            quotes = side(work)
        with left.container(height=_HEIGHT, border=False):
            view.html(reading.in_conversation(work, quotes), "reader-text", reveal="mark")
        state.write_url()

    controls.dialog("work", work.label, body, "large", _forget)


def verdict_dialog(results: Results, provenance: str) -> None:
    def side(work: Work) -> list[str]:
        names = results.rubric.names("quality") or list(results.rubric.layers)
        opened = state.chosen("criterion") or next(iter(names), "")
        view.html(reading.verdict_list(results, work, opened), "reader-verdicts", open_work, reveal=".opened")
        quotes = [quote for said in results.cells([work.key])[work.key, opened] for quote in said.evidence]
        if others := reading.other_inputs(work, [quote for quote in quotes if quote not in work.text]):
            with st.expander(_("Inputs"), expanded="<mark>" in others):
                view.html(others, "reader-inputs")
        return quotes

    dialog(results.by_key, side, provenance)


def _forget() -> None:
    state.choose(work=None, criterion=None)

"""Choosing the works of a preview."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from pages.widgets.shared import annotation_cache, controls, state
from sanso.base.i18n import _, ngettext
from sanso.workflows.preview_works import PreviewChoice, open_to_tuning, recall_choice, remember_choice
from sanso.workflows.works import Source


def choice_for(source: Source) -> PreviewChoice:
    if _key(source) not in st.session_state:
        st.session_state[_key(source)] = recall_choice(source.run.id, state.user())
    choice: PreviewChoice = st.session_state[_key(source)]
    return choice


def chooser(source: Source, count: int) -> None:
    label = ngettext("On {n} work", "On {n} works", count)
    with (popover := st.popover(label, key="preview-works", icon=":material/checklist:", on_change="rerun")):
        if popover.open:
            _options(source, choice_for(source))


def _options(source: Source, choice: PreviewChoice) -> None:
    def option(widget: Callable[..., Any], label: str, name: str, value: Any, **options: Any) -> None:
        def store(new: Any) -> None:
            st.session_state[_key(source)] = changed = choice_for(source)._replace(**{name: new})
            remember_choice(source.run.id, state.user(), changed)

        controls.bound(widget, label, f"{_key(source)} {name}", value, store, **options)

    own = open_to_tuning(source, annotation_cache.at_hand(source))
    labels = controls.distinct({work.key: work.label for work in own})
    picked = [key for key in choice.picked if key in labels]
    option(
        st.number_input,
        _("How many of {n:,} works: rated ones first, then evenly spread", n=len(own)),
        "size",
        min(choice.size, len(own)),
        min_value=1,
        max_value=len(own),
        disabled=bool(picked),
    )
    if held := len(source.contents.works) - len(own):
        st.caption(ngettext("{n} work is held out from tuning.", "{n} works are held out from tuning.", held))
    option(
        st.multiselect, _("Or exactly these"), "picked", picked, options=list(labels), format_func=labels.get
    )
    if source.attached:
        option(st.checkbox, _("With the reference works"), "references", choice.references)
    option(st.number_input, _("Repeats of each call"), "repeats", choice.repeats, min_value=1, max_value=10)


def _key(source: Source) -> str:
    return f"preview {source.run.id}"

"""Tune's left pane: pick a part of the rubric, and edit it."""

from typing import Any

import streamlit as st

from pages.widgets.shared import controls, state
from pages.widgets.shared.draft import edit
from pages.widgets.shared.notices import guarded, md, warn
from pages.widgets.tune import criteria
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.rubric import LAYERS, Layer, Rubric, edits, layer_title
from sanso.domain.rubric.edits import Place
from sanso.workflows.drafting import Draft

# Other parts are picked beside the criteria. No criterion's name can start with a space.
GENERAL, SCALE = " general", " scale-"


def chosen_part(rubric: Rubric) -> str:
    part = state.chosen("edit") or ""
    if part in rubric.criteria or part == GENERAL or part in [SCALE + layer for layer in LAYERS]:
        return part
    return next(iter(rubric.quality.criteria or rubric.criteria), GENERAL)


def draw(draft: Draft, rubric: Rubric) -> None:
    part = chosen_part(rubric)
    for layer in LAYERS:
        _outline(rubric, layer, part)
    with st.container(border=True, gap="xsmall"):
        if part == GENERAL:
            _general(draft, rubric)
        elif part in rubric.criteria:
            title = rubric.label(part) if rubric.label(part) == part else f"{rubric.label(part)} · {part}"
            _text(draft, rubric, edits.text_place(rubric, part), title, 300)
        else:
            _shared(draft, rubric, next(layer for layer in LAYERS if part == SCALE + layer))
        st.caption(_("Ctrl+Enter, or a click anywhere else, commits the edit."))
    if not settings.read_only():
        with st.container(horizontal=True, gap="small"):
            criteria.buttons(draft, rubric, part if part in rubric.criteria else None)


def _outline(rubric: Rubric, layer: Layer, part: str) -> None:
    choices = {GENERAL: ":material/rule: " + _("Checks and task")} if layer == "requirement" else {}
    choices[SCALE + layer] = ":material/straighten: " + (
        _("Scale and anchors") if layer == "quality" else _("Scale")
    )
    choices |= controls.distinct({name: md(rubric.label(name)) for name in rubric.section(layer).criteria})
    controls.bound(
        st.pills,
        f"**{layer_title(layer)}**",
        f"outline-{layer}",
        part if part in choices else None,
        lambda picked: state.choose(edit=picked or part),
        options=list(choices),
        format_func=choices.get,
        size="small",
        wrap=True,
    )


def _general(draft: Draft, rubric: Rubric) -> None:
    def setter(*place: str) -> Any:
        return lambda value: edit(draft, lambda latest: edits.set_value(latest, place, value))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        controls.bound(
            st.number_input,
            _("Length limit in characters"),
            "limit",
            rubric.checks.max_characters,
            setter("checks", "max_characters"),
            min_value=1,
            step=100,
            placeholder=_("none"),
            value=None,
            disabled=settings.read_only(),
        )
        controls.bound(
            st.checkbox,
            _("Not empty"),
            "non-empty",
            rubric.checks.non_empty,
            setter("checks", "non_empty"),
            disabled=settings.read_only(),
        )
    _text(draft, rubric, ("task",), _("Task: what every judge is told first"), 130)


def _shared(draft: Draft, rubric: Rubric, layer: Layer) -> None:
    title, anchored = layer_title(layer), layer == "quality" or rubric.section(layer).anchors
    _text(draft, rubric, (layer, "scale"), _("{layer} scale", layer=title), 215)
    if anchored:
        _text(draft, rubric, (layer, "anchors"), _("{layer} anchors", layer=title), 215)


def _text(draft: Draft, rubric: Rubric, place: Place, label: str, height: int) -> None:
    """A text box that follows the draft, but never replaces what is being typed or was refused."""
    key, value = f"text {draft.key} {place}", edits.value_at(rubric, place) or ""
    seen: dict[str, str] = st.session_state.setdefault("seen-texts", {})
    if key not in st.session_state or (seen.get(key) != value and st.session_state[key].strip() != value):
        st.session_state[key] = value
    seen[key] = value

    def commit() -> None:
        def change(latest: Rubric) -> Rubric:
            now = edits.place_now(latest, place, st.session_state[key])
            if (edits.value_at(latest, now) or "") not in (value, st.session_state[key].strip()):
                warn(_("Another tab changed this text too. Yours is in use; theirs is one Undo away."))
            return edits.set_value(latest, now, st.session_state[key])

        edit(draft, change)

    # Also given as the default, which a browser falls back on if it missed the run that set the state.
    st.text_area(
        md(label), value, key=key, height=height, on_change=guarded(commit), disabled=settings.read_only()
    )

"""The part of the rubric that is open on Tune."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.widgets.shared import controls, draft, state, textbox, view
from pages.widgets.shared.notices import md
from pages.widgets.tune import criteria, empty, values
from pages.widgets.tune.tune_state import TuneState
from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.rubric import LAYERS, Layer, Rubric, edits, layer_title
from sanso.domain.rubric.edits import Place
from sanso.views.shared.elements import muted, tag
from sanso.views.tuning.outline import GENERAL, SCALE, settings_note

__all__ = ["GENERAL", "SCALE"]

_LAYER_OF = {SCALE + layer: layer for layer in LAYERS}


def chosen_part(rubric: Rubric) -> str:
    """Empty if nothing is picked, and there is no criterion."""
    part = state.chosen("edit") or ""
    if part in rubric.criteria or part == GENERAL or part in _LAYER_OF:
        return part
    return next(iter(rubric.quality.criteria or rubric.criteria), "")


def chosen_criteria(rubric: Rubric) -> list[str]:
    """Those whose judges read the open part."""
    part = chosen_part(rubric)
    names = [name for name in rubric.criteria if part in (name, SCALE + rubric.layers[name])]
    return names or list(rubric.criteria)


def draw(tune: TuneState) -> DeltaGenerator:
    """Gives the place for what is wrong with the part."""
    rubric, part = tune.rubric, chosen_part(tune.rubric)
    with st.container(key="part", gap="xsmall"):
        if not part:
            empty.draw(tune)
        elif part == GENERAL:
            _general(tune)
        elif part in _LAYER_OF:
            _shared(tune, _LAYER_OF[part])
        else:
            title = part if rubric.label(part) == part else f"{rubric.label(part)} · {part}"
            _text(tune, edits.text_place(rubric, part), title)
            if note := settings_note(rubric, part):
                st.caption(md(note))
    problem_place = st.container(key="notices-of-part")
    if not settings.read_only():
        with st.container(horizontal=True, gap="xsmall"):
            if part:
                controls.opener(_("Add a criterion"), "add", icon=":material/add:", size="small")
            if part in rubric.criteria:
                criteria.buttons(tune, part)
            elif part in _LAYER_OF and _LAYER_OF[part] != "requirement":
                values.layer_button(tune, _LAYER_OF[part])
        criteria.dialogs(tune)
    return problem_place


def _general(tune: TuneState) -> None:
    def set_check(name: str, value: object) -> None:
        draft.edit(tune.draft, lambda latest: edits.set_value(latest, ("checks", name), value))

    checks = tune.rubric.checks
    if settings.read_only():
        _plain(_("Checks"), _(", ").join(map(tune.rubric.label, checks.names)))
    else:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            controls.bound(
                st.text_input,  # a number box that starts with a value cannot be emptied
                _("Length limit in characters"),
                "limit",
                str(checks.max_characters or ""),
                lambda text: set_check("max_characters", _limit_in(text)),
                placeholder=_("none"),
            )
            controls.bound(
                st.checkbox, _("Not empty"), "non-empty", checks.non_empty, partial(set_check, "non_empty")
            )
    _text(tune, ("task",), _("Task: what every judge is told first"))


def _limit_in(text: str) -> int | None:
    digits = text.strip().replace(",", "")
    if not digits:
        return None
    if not (digits.isdecimal() and len(digits) < 10 and int(digits)):
        raise SansoError(_("The length limit must be a whole number above 0, or empty for none."))
    return int(digits)


def _shared(tune: TuneState, layer: Layer) -> None:
    title = layer_title(layer)
    _text(tune, (layer, "scale"), _("{layer} scale", layer=title), _("What each value means"))
    if layer == "quality" or tune.rubric.section(layer).anchors:
        example = _("What kind of text gets which value")
        _text(tune, (layer, "anchors"), _("{layer} anchors", layer=title), example)


def _text(tune: TuneState, place: Place, label: str, placeholder: str = "") -> None:
    value = edits.value_at(tune.rubric, place) or ""
    if settings.read_only():
        _plain(label, value)
    else:
        write = partial(draft.write, tune.draft, place)
        textbox.draw(label, value, write, [tune.draft.key, place], placeholder=placeholder)


def _plain(label: str, text: str) -> None:
    view.html(tag("b", label) + tag("p", text or muted(_("none"))), f"plain {label}")

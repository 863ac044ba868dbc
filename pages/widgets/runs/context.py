"""Correcting the context of one work, or of several."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st

from pages.widgets.shared import actions, controls, data, state
from pages.widgets.shared.notices import md, toast
from sanso.base.i18n import _, ngettext
from sanso.domain.judge import context_of
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, counted
from sanso.workflows.context import Corrections, corrected, corrections_for, lost_defaults, own_context
from sanso.workflows.works import Source, record_context


def inputs(
    rubric: Rubric, values: Mapping[str, str], blank: Callable[[str, dict[str, str]], str], key: str
) -> dict[str, str]:
    """One widget for each context field. `blank` says what leaving one empty means, given those above it."""
    answers: dict[str, str] = {}
    for name, field in rubric.context.items():
        label, value, hint = md(field.label or name), values.get(name, ""), blank(name, answers)
        if field.choices:
            options = list(dict.fromkeys(filter(None, [*field.choices, value])))
            meanings = "\n".join(
                f"- {md(choice)}: {md(meaning)}" for choice, meaning in field.choices.items()
            )
            # Only a box that starts with no index can be cleared.
            st.session_state.setdefault(f"{key} {name}", value or None)
            picked = st.selectbox(label, options, None, placeholder=hint, help=meanings, key=f"{key} {name}")
            answers[name] = picked or ""
        else:
            answers[name] = st.text_area(label, value, 100, placeholder=hint, key=f"{key} {name}").strip()
    return answers


def of_one(source: Source, rubric: Rubric, work: Work) -> None:
    def blank(name: str, above: dict[str, str]) -> str:
        left = corrected(work, corrections_for(work, rubric, above | {name: ""}))
        default = context_of(left, rubric)[name]
        return _("Default: {value}", value=default) if default else _("none recorded")

    own = own_context(work, rubric)
    typed = inputs(rubric, own, blank, f"context {work.key} {own} {controls.openings()}")
    _buttons(source, rubric, [work], corrections_for(work, rubric, typed))


def of_several(source: Source, rubric: Rubric, listed: list[Work]) -> None:
    labels, everyone = controls.distinct({work.key: work.label for work in listed}), counted(listed)
    all_label = ngettext("The {n} listed work", "All {n} listed works, without the references", len(everyone))
    picked = st.multiselect(_("Works"), list(labels), format_func=labels.__getitem__, placeholder=all_label)
    typed = inputs(rubric, {}, lambda _name, _above: _("leave as it is"), f"bulk {controls.openings()}")
    works = [work for work in listed if work.key in picked] or everyone
    _buttons(source, rubric, works, {name: value for name, value in typed.items() if value})


def _buttons(source: Source, rubric: Rubric, works: Sequence[Work], corrections: Corrections) -> None:
    for name in lost_defaults(works, rubric, corrections) if corrections else ():
        warning = _(
            "The default {field} no longer applies. Type one, or judges are told that none was recorded.",
            field=rubric.context[name].label or name,
        )
        st.warning(md(warning))
    opening = controls.openings()
    with st.container(horizontal=True):
        actions.submit(_("Save"), lambda: _record(source, works, corrections), on=opening)
        if changed := [work for work in works if work.corrections.keys() & rubric.context]:
            withdrawn = dict.fromkeys(rubric.context)
            actions.submit(
                _("Withdraw corrections"),
                lambda: _record(source, changed, withdrawn),
                on=opening,
                type="secondary",
            )


def _record(source: Source, works: Sequence[Work], corrections: Corrections) -> None:
    if corrections:
        record_context(state.store(), source, works, corrections)
        data.reread_everything()  # other runs may link to the same traces
        toast(ngettext("Saved on {n} work.", "Saved on {n} works.", len(works)))
    state.choose(work=None)
    controls.close_dialog()

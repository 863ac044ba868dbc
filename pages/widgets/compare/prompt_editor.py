"""Picking a saved prompt version, and editing it."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

import streamlit as st

from pages.widgets.shared import controls, data, state
from pages.widgets.shared.notices import md
from sanso.base.i18n import _
from sanso.domain.prompts import Template, Version
from sanso.domain.works import default_inputs
from sanso.workflows.browsing import Store
from sanso.workflows.generation import prompts
from sanso.workflows.generation.baseline import Baseline
from sanso.workflows.generation.unfinished import NextVersion


class Edit(NamedTuple):
    start: Version | str
    """The version that was edited, or the name of a first prompt."""
    template: Template
    message: str


def draw(baseline: Baseline, upcoming: NextVersion) -> Edit:
    usual = str(baseline.prompt or "")
    chosen = usual if upcoming.prompt is None else upcoming.prompt
    start = pick(
        _("Prompt to start from"), f"start {upcoming.key}", chosen, upcoming.start_from, _("A new prompt")
    )
    if start is None:
        name = st.text_input(_("Name in MLflow"), f"prompt-{baseline.source.run.id[:6]}")
        variables = " ".join("{{" + field + "}}" for field in default_inputs(baseline.briefs))
        text = _area(_("The new prompt"), upcoming.key, "", 220)
        st.caption(md(_("It can take these inputs: {names}", names=variables or _("none"))))
        return Edit(name.strip(), text, "")
    return Edit(start, _editor(start), st.text_input(_("What changed"), placeholder=_("optional")))


def pick(label: str, key: str, chosen: str, choose: Callable[[str], object], none: str) -> Version | None:
    """`chosen` is `NAME@VERSION`, or empty for the choice called `none`."""
    name, _at, number = chosen.partition("@")
    versions = {str(version.number): version for version in _versions(name)}
    version = versions.get(number) or next(iter(versions.values()), None)
    left, right = st.columns([3, 2])
    with left:
        names = {"": none} | {
            each: each for each in _names(state.store(), state.store().address, data.epoch())
        }
        controls.select(
            label, key, names, name if version else "", lambda new: choose(new and f"{new}@latest")
        )
    with right:
        if version:
            labels = {str(each): f"{each.number} {each.message}" for each in versions.values()}
            controls.select(_("Version"), f"{key} version", labels, str(version), choose)
    return version


def save(edit: Edit, upcoming: NextVersion) -> Version:
    """The dialog opens on the saved version from now on, and the edited one goes back to its own text."""
    saved = prompts.save_prompt(state.store(), *edit)
    upcoming.start_from(str(saved))
    _saves()[str(edit.start) if isinstance(edit.start, Version) else upcoming.key] += 1
    data.refresh()
    return saved


def _editor(prompt: Version) -> Template:
    template, title = prompt.template, _("Prompt {name}", name=prompt)
    if isinstance(template, str):
        return _area(title, str(prompt), template, 240)
    return [
        turn | {"content": _area(f"{title} · {turn['role']}", str(prompt), turn["content"], 140, place)}
        if isinstance(turn["content"], str)
        else turn
        for place, turn in enumerate(template)
    ]


def _area(label: str, of: str, text: str, height: int, place: int = 0) -> str:
    """Kept for the session, so closing the dialog loses nothing."""
    key = f"prompt {state.store().address} {of} {_saves()[of]} {place}"
    return st.text_area(md(label), text, height, key=key, persist_state="session")


def _saves() -> Counter[str]:
    saves: Counter[str] = st.session_state.setdefault("prompt-saves", Counter())
    return saves


def _versions(name: str) -> list[Version]:
    return _versions_in(state.store(), state.store().address, name, data.epoch())


@st.cache_resource(ttl=60, show_spinner=False)
def _names(_store: Store, address: str, epoch: float) -> list[str]:
    return prompts.prompt_names(_store)


@st.cache_resource(ttl=60, max_entries=16, show_spinner=False)
def _versions_in(_store: Store, address: str, name: str, epoch: float) -> list[Version]:
    return prompts.versions_of(_store, name)

"""The dialog that edits the generation prompt, generates with it and judges the result."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from pages.widgets.compare import judges, landing
from pages.widgets.shared import controls, data, model_picker, state
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import md, toast
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.frozen import FrozenJudge, judge_in
from sanso.domain.judge import Judge, read_parameters
from sanso.domain.prompts import Template, Version
from sanso.domain.runs import Run
from sanso.domain.works import Work
from sanso.files.tables import SUFFIXES
from sanso.files.uploads import upload_as_file
from sanso.store import registry
from sanso.store.generation import dataset_inputs, list_datasets
from sanso.workflows.browsing import Store
from sanso.workflows.generation import versions as generate
from sanso.workflows.generation.recipe import Recipe
from sanso.workflows.generation.versions import Baseline
from sanso.workflows.models import open_provider
from sanso.workflows.works import Source

DIALOG = "edit-prompt"


def button(runs: Sequence[Run]) -> None:
    """The version that was picked last is the one to improve on."""
    st.button(
        _("Edit the prompt"),
        icon=":material/edit:",
        on_click=controls.open_dialog,
        args=[DIALOG],
        disabled=not runs or landing.is_running(),
    )
    if runs:
        controls.dialog(DIALOG, _("Edit the prompt"), lambda: _body(runs), "large")


def _body(runs: Sequence[Run]) -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left:
        labels = controls.distinct({index: run.name for index, run in enumerate(runs)})
        run = runs[st.selectbox(_("Start from"), list(labels), len(runs) - 1, labels.__getitem__)]
        source = data.source(run)
        if (reference := _prompt_of(source)) is None:
            return
        store = state.store()
        baseline = _baseline(store, source, (store.address, source.run.id, data.epoch()), reference)
        template = _editor(baseline.prompt)
        message = st.text_input(_("What changed"), placeholder=_("optional"))
    with right:
        recipe = _recipe(baseline)
        forced = baseline.needs_regenerating(recipe)
        both = st.checkbox(
            _("Generate the old version afresh too"),
            forced or source.run.is_sample,
            disabled=forced,
            help=_("Needed when the run's texts came from another model, or from more than this prompt."),
        )
        picked = judges.pick([run], source, "judge-for-new")
        with st.expander(_("Add inputs")):
            added = _added(baseline)
        if picked:
            _costs(baseline, recipe, picked[1], added, both)
        with st.container(horizontal=True):
            go = st.button(_("Generate and compare"), type="primary", disabled=not picked)
            if st.button(_("Only save")):
                toast(
                    _(
                        "Saved as {name}.",
                        name=_save(baseline.prompt, template, message),
                    )
                )
                controls.close_dialog()
    if not (go and picked):
        return
    judge = picked[1]
    generate.check_ready(store, baseline, template, recipe, judge, added, both)
    prompt = _save(baseline.prompt, template, message)

    def work(progress: Progress) -> tuple[list[str], list[str]]:
        done = generate.generate(
            store, baseline, prompt, recipe, judge, added=added, both=both, progress=progress
        )
        failed = [
            _("No text for {name}: {cause}", name=name, cause=cause) for name, cause in done.failures[:3]
        ]
        return done.evaluations, done.adjustments + failed

    state.choose(pair_on=None)
    landing.start(_("Generate with {name}", name=prompt), source.run.id, work)
    controls.close_dialog()


def _prompt_of(source: Source) -> str | None:
    linked = source.run.prompts or source.contents.prompts
    if len(linked) == 1:
        return linked[0]
    store = state.store()
    saved = [str(v) for name in registry.list_names(store, "") for v in registry.list_versions(store, name)]
    if not saved:
        st.info(_("Register the generation prompt in MLflow's prompt registry first."))
        return None
    return st.selectbox(_("Which prompt version wrote this run?"), linked or saved, None)


def _editor(prompt: Version) -> Template:
    """Kept for the session, so closing the dialog loses nothing."""

    def area(label: str, text: str, height: int, place: int = 0) -> str:
        return st.text_area(md(label), text, height, key=f"{_key(prompt)}{place}", persist_state="session")

    template, title = prompt.template, _("Prompt {name}", name=prompt)
    if isinstance(template, str):
        return area(title, template, 380)
    return [
        turn | {"content": area(f"{title} · {turn['role']}", turn["content"], 180, place)}
        if isinstance(turn["content"], str)
        else turn
        for place, turn in enumerate(template)
    ]


def _key(prompt: Version) -> str:
    return f"prompt {state.store().address} {prompt} "


def _save(old: Version, template: Template, message: str) -> Version:
    """The old version's editor goes back to the old text."""
    saved = generate.save_prompt(state.store(), old, template, message)
    for key in [key for key in st.session_state if str(key).startswith(_key(old))]:
        del st.session_state[key]
    return saved


def _recipe(baseline: Baseline) -> Recipe:
    known = baseline.recipe
    model = st.text_input(
        _("Model that writes"),
        # The sample's writer cannot be called, so both its versions are written afresh by the user's model.
        known.model or (model_picker.model() if baseline.source.run.is_sample else None) or "",
        placeholder="gateway:/ENDPOINT, openai:/MODEL, local:/ID",
    )
    if not model:
        st.caption(_("The run does not say which model wrote it. Name the same one."))
    written = "\n".join(f"{name}={json.dumps(value)}" for name, value in known.parameters.items())
    text = st.text_area(_("Its parameters"), written, 68, placeholder="temperature=1")
    return replace(known, model=model.strip() or None, parameters=read_parameters(text.splitlines()))


def _added(baseline: Baseline) -> list[Work]:
    store, rows = state.store(), list[dict[str, Any]]()
    file = st.file_uploader(_("From a table"), [suffix[1:] for suffix in SUFFIXES])
    if file:
        with upload_as_file(file.name, file.getvalue()) as path:
            rows += generate.table_inputs(path, baseline)
    datasets = controls.distinct(_datasets(store, store.address, data.epoch()))
    if dataset := st.selectbox(_("From an MLflow dataset"), list(datasets), None, datasets.__getitem__):
        rows += dataset_inputs(store, dataset)
    added = generate.new_briefs(baseline, rows)
    if rows:
        st.caption(
            _("{part:,} of {whole:,} rows are new. Both versions get them.", part=len(added), whole=len(rows))
        )
    return added


def _costs(
    baseline: Baseline, recipe: Recipe, judge: Judge | FrozenJudge, added: Sequence[Work], both: bool
) -> None:
    writing, judging = generate.estimates(baseline, judge, added, both)
    with suppress(SansoError):  # a model that is missing or wrong is named on the click
        cost = estimate_text(writing, open_provider(recipe.model or "", state.store()))
        st.caption(md(_("Writing: {cost}.", cost=cost)))
        cost = estimate_text(judging, open_provider(judge_in(judge).model, state.store()))
        st.caption(md(_("Judging: up to {cost}.", cost=cost)))


@st.cache_resource(max_entries=4, show_spinner=False)
def _baseline(_store: Store, _source: Source, key: object, prompt: str) -> Baseline:
    return generate.open_baseline(_store, _source, prompt)


@st.cache_resource(ttl=60, show_spinner=False)
def _datasets(_store: Store, address: str, epoch: float) -> dict[str, str]:
    with suppress(SansoError):  # only a database-backed MLflow has datasets
        return list_datasets(_store)
    return {}

"""The dialog that edits the generation prompt, generates with it and judges the result."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import streamlit as st

from pages.widgets.compare import judges, landing, more_inputs, prompt_editor
from pages.widgets.compare.prompt_editor import Edit
from pages.widgets.shared import actions, controls, data, model_picker, state, view
from pages.widgets.shared.evaluate import estimate_text
from pages.widgets.shared.notices import md, toast
from sanso.analysis.comparison import Comparison
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.frozen import judge_in
from sanso.domain.judge import Judge, read_parameters
from sanso.domain.runs import Run
from sanso.domain.works import as_text
from sanso.views.tuning.markup import text_diff
from sanso.workflows.browsing import Store
from sanso.workflows.generation import versions
from sanso.workflows.generation.baseline import Baseline, linked_prompts, open_baseline
from sanso.workflows.generation.recipe import Recipe
from sanso.workflows.generation.unfinished import NextVersion
from sanso.workflows.generation.versions import Generation
from sanso.workflows.models import open_provider
from sanso.workflows.works import Source

DIALOG = "edit-prompt"


class _Opening(NamedTuple):
    """What the dialog starts with."""

    baseline_id: str
    inputs: int | None = None
    max_characters: int | None = None


def button(runs: Sequence[Run]) -> None:
    """The version that was picked last is the one to improve on."""
    actions.button(
        _("Edit the prompt"),
        lambda: _open(_Opening(runs[-1].id)),
        on=[run.id for run in runs],
        icon=":material/edit:",
        disabled=not runs or landing.is_running(),
    )
    if runs:
        controls.dialog(DIALOG, _("Edit the prompt"), lambda: _body(runs), "large")


def offer_more_inputs(comparison: Comparison) -> None:
    """The same two prompts again, on enough inputs for a verdict."""
    before, after = comparison.sides
    if not comparison.works_needed or len(after.run.prompts) != 1 or landing.is_running():
        return

    def open_dialog() -> None:
        _next_version(before.run.source_id).start_from(after.run.prompts[0])
        _open(_Opening(before.run.id, comparison.works_needed, after.rubric.checks.max_characters))

    actions.button(
        _("Draft more inputs"), open_dialog, on=[before.run.id, after.run.id], icon=":material/add:"
    )


def _open(opening: _Opening) -> None:
    st.session_state.update({"prompt-opening": opening, "prompt-warned": None})
    controls.open_dialog(DIALOG)


def _next_version(run_id: str) -> NextVersion:
    return NextVersion(state.store(), state.user(), run_id)


def _body(runs: Sequence[Run]) -> None:
    opening: _Opening = st.session_state["prompt-opening"]
    with actions.form("version"):  # it has no button, so Enter in a field pays for nothing
        left, right = st.columns([3, 2], gap="medium")
    with left:
        by_id = {run.id: run for run in runs}
        labels = controls.distinct({run.id: run.name for run in runs})
        first = list(by_id).index(opening.baseline_id) if opening.baseline_id in by_id else 0
        run = by_id[st.selectbox(_("Baseline"), list(labels), first, labels.__getitem__)]
        source = data.source(run)
        baseline, upcoming = _baseline_of(source), _next_version(source.run.id)
        edit = prompt_editor.draw(baseline, upcoming)
    with right:
        recipe, problem = _recipe(baseline)
        both = _both(baseline, recipe)
        picked = judges.pick([run], source, "judge-for-new")
        judge = picked[1] if picked else None
        usual = opening.max_characters or (judge_in(judge).rubric.checks.max_characters if judge else None)
        limit = st.number_input(
            _("Length limit"),
            min_value=1,
            value=usual,
            step=100,
            placeholder=_("none"),
            help=_("Another limit makes this a length experiment. The old version keeps its own."),
        )
    added = more_inputs.draw(baseline, recipe, upcoming, opening.inputs)
    typed = Generation(baseline, edit.template, recipe, judge, added, both, limit)
    generation = typed.with_limit_stated()
    if generation is not typed:
        st.caption(_("The prompt gets the new limit too:"))
        view.html(text_diff(as_text(typed.template), as_text(generation.template)), "limit-stated")
    if judge:
        _costs(generation, judge_in(judge))
    _buttons(generation, edit._replace(template=generation.template), upcoming, problem)


def _buttons(generation: Generation, edit: Edit, upcoming: NextVersion, problem: str) -> None:
    store, warnings = state.store(), generation.warnings
    warned = bool(warnings) and st.session_state["prompt-warned"] == warnings

    def generate() -> None:
        if problem:  # typed just before the click, when the button was still on
            raise SansoError(problem)
        versions.check_ready(store, generation)
        if warnings and not warned:
            st.session_state["prompt-warned"] = warnings
            return
        prompt = prompt_editor.save(edit, upcoming)

        def work(progress: Progress) -> tuple[list[str], list[str]]:
            done = versions.generate(store, generation, prompt, progress)
            return done.evaluations, done.shortfalls + done.adjustments

        state.choose(pair_on=None)
        landing.start(_("Generate with {name}", name=prompt), generation.baseline.source.run.id, work)
        controls.close_dialog()

    def only_save() -> None:
        toast(_("Saved as {name}.", name=prompt_editor.save(edit, upcoming)))
        controls.close_dialog()

    if warned:
        st.warning(md(" ".join(warnings)), icon=":material/warning:")
    with st.container(horizontal=True):
        actions.submit(
            _("Generate anyway") if warned else _("Generate and compare"),
            generate,
            disabled=bool(problem) or not generation.judge or more_inputs.is_drafting(upcoming),
        )
        actions.submit(_("Only save"), only_save, type="secondary")


def _baseline_of(source: Source) -> Baseline:
    store, reference = state.store(), None
    if len(linked_prompts(source)) != 1:
        key = f"wrote {source.run.id}"
        version = prompt_editor.pick(
            _("The prompt that wrote this run"),
            key,
            st.session_state.get(key, ""),
            lambda chosen: st.session_state.update({key: chosen}),
            _("None that is saved"),
        )
        reference = str(version) if version else None
    return _opened(store, source, (store.address, source.run.id, data.epoch()), reference)


def _recipe(baseline: Baseline) -> tuple[Recipe, str]:
    """With what is wrong in it. Raising would make Streamlit forget the fields below, and an upload."""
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
    recipe = replace(known, model=model.strip() or None)
    try:
        return replace(recipe, parameters=read_parameters(text.splitlines())), ""
    except SansoError as error:
        st.error(md(error), icon=":material/error:")
        return recipe, str(error)


def _both(baseline: Baseline, recipe: Recipe) -> bool:
    if baseline.prompt is None:
        st.caption(_("The run's own texts are the baseline, whatever prompt and model wrote them."))
        return False
    forced = baseline.needs_regenerating(recipe)
    return st.checkbox(
        _("Generate the old version afresh too"),
        forced or baseline.source.run.is_sample,
        disabled=forced,
        help=_("Needed when the run's texts came from another model, or from more than this prompt."),
    )


def _costs(generation: Generation, judge: Judge) -> None:
    store, recipe = state.store(), generation.recipe
    writing, judging = versions.estimates(generation, judge)
    with suppress(SansoError):  # a model that is missing or wrong is named on the click
        to_write = estimate_text(writing, versions.writer_for(store, recipe), recipe.parameters)
        to_judge = estimate_text(judging, open_provider(judge.model, store), judge.parameters)
        st.caption(
            md(_("Writing: {cost}.", cost=to_write) + " " + _("Judging: up to {cost}.", cost=to_judge))
        )


@st.cache_resource(max_entries=4, show_spinner=False)
def _opened(_store: Store, _source: Source, key: object, prompt: str | None) -> Baseline:
    return open_baseline(_store, _source, prompt)

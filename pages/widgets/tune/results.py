"""Tune's right pane."""

import json

import streamlit as st

from pages.widgets.shared import controls, data, evaluations, layers, model_picker, reader, state, view
from pages.widgets.shared.notices import md
from pages.widgets.tune import before_after, calibration, editor, history, running
from pages.widgets.tune.tune_state import TuneState
from sanso.analysis import shifts
from sanso.base import settings
from sanso.base.i18n import _, ngettext
from sanso.domain.results import Results
from sanso.judging.plan import skip_reason
from sanso.judging.prompt import question_for, subject_for
from sanso.llm.request import Request
from sanso.views.scores.markup import layer_cards
from sanso.views.shared.elements import join, tag


def draw(tune: TuneState, too_large: str | None) -> None:
    with st.container(gap="xsmall"):
        if tune.problem:
            st.error(md(tune.problem))
        elif tune.provider:
            running.status(tune, too_large)
    labels = {
        "effect": _("Before → after"),
        "layers": _("Three layers"),
        "calibration": _("Calibration"),
        "history": _("History"),
        "prompt": _("Prompt"),
    }
    name, tab = controls.tabs(labels, "tune-tab")
    with tab:
        if name == "history":
            history.draw(tune)
        elif name == "calibration":
            calibration.draw(tune)
        elif name == "prompt":
            _prompt(tune)
        elif st.session_state.get("replay") and tune.source.run.notes.get("recorded_edit"):
            _replay(tune, name)
        elif tune.provider and (tune.calls or tune.preview().outcomes or tune.baseline):
            _live(tune, name)
        else:
            _not_started(tune, name)


def _show(
    tab: str, before: Results | None, after: Results, provenance: str, live: TuneState | None = None
) -> None:
    with st.container():
        layers.errors(after, "tune")
    if tab == "layers":
        view.html(layer_cards(after), "tune-cards")
        layers.draw(after, "tune")
    else:
        before_after.draw(before, after, live)
    reader.verdict_dialog(after, provenance)


def _live(tune: TuneState, tab: str) -> None:
    after, before = tune.preview(), tune.preview(tune.baseline) if tune.baseline else None
    with st.container(gap="xsmall"):
        if not (after.outcomes or tune.calls) and after.requests:
            st.info(_("Press Preview, or edit the rubric, to judge these works."))
        elif before is None:
            st.caption(_("Edit the rubric, and what the edit did shows here."))
        elif state.chosen("baseline") and tune.baseline:
            st.caption(_("Compared with step {n} of the history.", n=tune.baseline.number))
        calibration.summary(tune)
        idle = not (tune.calls and not tune.calls.done) and not settings.read_only()
        judged = len(after.outcomes) == len(after.requests)  # errors included
        if before and idle and judged and tab == "effect" and len(before.outcomes) < len(before.requests):
            label = ngettext(
                "Judge the earlier wording too: {n} call",
                "Judge the earlier wording too: {n} calls",
                before.estimate.calls,
            )
            st.button(label, key="judge-baseline", on_click=running.want, args=["baseline"])
    _show(
        tab,
        before.results if before else None,
        after.results,
        _("Preview by {model}", model=after.provider.model),
        tune,
    )


def _replay(tune: TuneState, tab: str) -> None:
    before, after = map(data.evaluation, tune.source.run.notes["recorded_edit"])
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(
            f":orange-badge[{md(after.provenance)}] " + _("A replay: your draft is unchanged."),
            width="stretch",
        )
        st.button(_("End the replay"), size="small", on_click=lambda: st.session_state.update(replay=False))
    _show(tab, before.results, after.results, after.provenance)


def _not_started(tune: TuneState, tab: str) -> None:
    if tune.provider:
        st.info(_("Press Preview, or edit the rubric, to judge these works."))
    elif not settings.read_only():
        st.info(_("Choose a judge model, and every edit is judged as you commit it."))
    with st.container(horizontal=True):
        if tune.source.run.notes.get("recorded_edit"):
            st.button(
                _("Replay a recorded edit"),
                icon=":material/play_arrow:",
                type="primary",
                on_click=_start_replay,
            )
        if not (tune.provider or settings.read_only()):
            st.button(
                _("Choose a model"), key="choose-model-here", on_click=controls.open_dialog, args=["model"]
            )
    if stored := data.evaluations_of(tune.source.run):
        evaluation = data.evaluation(stored[0].id)
        if not evaluation.unplaced:
            st.caption(_("Until then, these are the run's stored scores. They do not follow the draft."))
            evaluations.describe(evaluation)
            _show(tab, None, evaluation.results, evaluation.provenance)


def _start_replay() -> None:
    st.session_state["replay"] = True
    before, after = map(data.evaluation, data.require_run().notes["recorded_edit"])
    state.choose(edit=next(iter(shifts.affected(before.rubric, after.rubric)), None))


def _prompt(tune: TuneState) -> None:
    rubric, part = tune.rubric, editor.chosen_part(tune.rubric)
    layer = part.removeprefix(editor.SCALE)
    names = [name for name in rubric.criteria if part == name or rubric.layers[name] == layer] or list(
        rubric.criteria
    )
    if not names:
        st.info(_("The rubric has no criteria. Add one first."))
        return
    works = {work.key: work for work in tune.works}
    labels = controls.distinct({key: work.label for key, work in works.items()})
    work = works[st.selectbox(_("Work"), list(works), format_func=labels.__getitem__, key="prompt-work")]
    judge = model_picker.judge_for(rubric, tune.source)
    request = Request(subject_for(judge, work, names[0]), question_for(judge, names[0]))
    st.caption(
        md(
            skip_reason(rubric, work, names[0])
            or _("Exactly what the judge of {name} gets.", name=rubric.label(names[0]))
        )
    )
    parts = [(message["role"], message["content"]) for message in request.messages]
    parts.append((_("Reply schema"), json.dumps(request.question.schema)))
    view.html(join(tag("h5", title) + tag("pre", text) for title, text in parts), "prompt")

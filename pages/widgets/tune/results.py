"""Tune's right pane."""

import json
from functools import partial

import streamlit as st

from pages.widgets.shared import (
    actions,
    annotation_cache,
    controls,
    data,
    evaluations,
    layers,
    model_picker,
    reader,
    state,
    view,
)
from pages.widgets.shared.notices import md
from pages.widgets.tune import before_after, calibration, editor, history, running
from pages.widgets.tune.tune_state import TuneState
from sanso.analysis import shifts
from sanso.base import settings
from sanso.base.i18n import _, ngettext
from sanso.domain.evaluation import Evaluation
from sanso.domain.results import Results
from sanso.views.scores.markup import layer_cards
from sanso.views.shared.elements import join, tag
from sanso.workflows.preview import request_for
from sanso.workflows.preview_works import without_held_out


def draw(tune: TuneState) -> None:
    with st.container(gap="xsmall"):
        if tune.problem and not settings.read_only():
            st.error(md(tune.problem))
        elif tune.provider and not settings.read_only():
            running.status(tune)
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
            _invite(tune)
        elif before is None and not settings.read_only():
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
            actions.button(label, partial(running.want, "baseline"), key="judge-baseline")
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
        actions.button(_("End the replay"), lambda: st.session_state.update(replay=False), size="small")
    _show(tab, _open_part(tune, before), _open_part(tune, after), after.provenance)


def _open_part(tune: TuneState, evaluation: Evaluation) -> Results:
    return without_held_out(evaluation.results, tune.source, annotation_cache.at_hand(tune.source))


def _invite(tune: TuneState) -> None:
    if settings.read_only():
        st.info(_("The draft has not been judged on these works."))
    elif tune.provider:
        st.info(_("Press Preview, or edit the rubric, to judge these works."))
    else:
        st.info(_("Choose a judge model, and every edit is judged as you commit it."))


def _not_started(tune: TuneState, tab: str) -> None:
    _invite(tune)
    with st.container(horizontal=True):
        if tune.source.run.notes.get("recorded_edit"):
            label = _("Replay a recorded edit")
            actions.button(label, _start_replay, icon=":material/play_arrow:", type="primary")
        if not (tune.provider or settings.read_only()):
            controls.opener(_("Choose a model"), "model", key="choose-model-here")
    if stored := data.evaluations_of(tune.source.run):
        evaluation = data.evaluation(stored[0].id)
        if not evaluation.unplaced:
            st.caption(_("These are the run's stored scores. They do not follow the draft."))
            evaluations.describe(evaluation)
            results = _open_part(tune, evaluation)
            if held := len(evaluation.works) - len(results.works):
                st.caption(
                    ngettext("{n} work is held out from tuning.", "{n} works are held out from tuning.", held)
                )
            _show(tab, None, results, evaluation.provenance)


def _start_replay() -> None:
    st.session_state["replay"] = True
    before, after = map(data.evaluation, data.require_run().notes["recorded_edit"])
    state.choose(edit=next(iter(shifts.affected(before.rubric, after.rubric)), None))


def _prompt(tune: TuneState) -> None:
    if not (names := editor.chosen_criteria(tune.rubric)):
        st.info(_("The rubric has no criteria."))
        return
    works = {work.key: work for work in tune.works}
    labels = controls.distinct({key: work.label for key, work in works.items()})
    work = works[st.selectbox(_("Work"), list(works), format_func=labels.__getitem__, key="prompt-work")]
    request, skipped = request_for(model_picker.judge_for(tune.rubric, tune.source), work, names[0])
    st.caption(md(skipped or _("Exactly what the judge of {name} gets.", name=tune.rubric.label(names[0]))))
    parts = [(message["role"], message["content"]) for message in request.messages]
    parts.append((_("Reply schema"), json.dumps(request.question.schema)))
    view.html(join(tag("h5", title) + tag("pre", text) for title, text in parts), "prompt")

"""Tune's right pane."""

import json

import streamlit as st

from core import settings
from core.analysis import shifts
from core.analysis.results import Results
from core.i18n import _, ngettext
from core.judge.plan import skip_reason
from core.judge.prompt import question_for, subject_for
from core.judge.request import Request
from core.markup.elements import join, tag
from core.markup.scores import layer_cards

from .. import controls, data, evaluations, layers, model_picker, reader, state, view
from ..notices import md
from . import before_after, calibration, editor, history, running
from .bench import Bench


def draw(bench: Bench, too_large: str | None) -> None:
    with st.container(gap="xsmall"):
        if bench.problem:
            st.error(md(bench.problem))
        elif bench.provider:
            running.status(bench, too_large)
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
            history.draw(bench)
        elif name == "calibration":
            calibration.draw(bench)
        elif name == "prompt":
            _prompt(bench)
        elif st.session_state.get("replay") and bench.source.run.note("recorded_edit"):
            _replay(bench, name)
        elif bench.provider and (bench.job or bench.preview().outcomes or bench.baseline):
            _live(bench, name)
        else:
            _not_started(bench, name)


def _show(
    tab: str, before: Results | None, after: Results, provenance: str, live: Bench | None = None
) -> None:
    with st.container():
        layers.errors(after, "tune")
    if tab == "layers":
        view.html(layer_cards(after), "tune-cards")
        layers.draw(after, "tune")
    else:
        before_after.draw(before, after, live)
    reader.verdict_dialog(after, provenance)


def _live(bench: Bench, tab: str) -> None:
    after, before = bench.preview(), bench.preview(bench.baseline) if bench.baseline else None
    with st.container(gap="xsmall"):
        if not (after.outcomes or bench.job) and after.requests:
            st.info(_("Press Preview, or edit the rubric, to judge these works."))
        elif before is None:
            st.caption(_("Edit the rubric, and what the edit did shows here."))
        elif state.chosen("baseline") and bench.baseline:
            st.caption(_("Compared with step {n} of the history.", n=bench.baseline.number))
        calibration.summary(bench)
        idle = not (bench.job and not bench.job.done) and not settings.read_only()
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
        bench,
    )


def _replay(bench: Bench, tab: str) -> None:
    before, after = map(data.evaluation, bench.source.run.note("recorded_edit"))
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.markdown(
            f":orange-badge[{md(after.provenance)}] " + _("A replay: your draft is unchanged."),
            width="stretch",
        )
        st.button(_("End the replay"), size="small", on_click=lambda: st.session_state.update(replay=False))
    _show(tab, before.results, after.results, after.provenance)


def _not_started(bench: Bench, tab: str) -> None:
    if bench.provider:
        st.info(_("Press Preview, or edit the rubric, to judge these works."))
    elif not settings.read_only():
        st.info(_("Choose a judge model, and every edit is judged as you commit it."))
    with st.container(horizontal=True):
        if bench.source.run.note("recorded_edit"):
            st.button(
                _("Replay a recorded edit"),
                icon=":material/play_arrow:",
                type="primary",
                on_click=_start_replay,
            )
        if not (bench.provider or settings.read_only()):
            st.button(
                _("Choose a model"), key="choose-model-here", on_click=controls.open_dialog, args=["model"]
            )
    if stored := data.evaluations_of(bench.source.run):
        evaluation = data.evaluation(stored[0].id)
        if not evaluation.unplaced:
            st.caption(_("Until then, these are the run's stored scores. They do not follow the draft."))
            evaluations.describe(evaluation)
            _show(tab, None, evaluation.results, evaluation.provenance)


def _start_replay() -> None:
    st.session_state["replay"] = True
    before, after = map(data.evaluation, data.require_run().note("recorded_edit"))
    state.choose(edit=next(iter(shifts.affected(before.rubric, after.rubric)), None))


def _prompt(bench: Bench) -> None:
    rubric, part = bench.rubric, editor.chosen_part(bench.rubric)
    layer = part.removeprefix(editor.SCALE)
    names = [name for name in rubric.criteria if part == name or rubric.layers[name] == layer] or list(
        rubric.criteria
    )
    if not names:
        st.info(_("The rubric has no criteria. Add one first."))
        return
    works = {work.key: work for work in bench.works}
    labels = controls.distinct({key: work.label for key, work in works.items()})
    work = works[st.selectbox(_("Work"), list(works), format_func=labels.__getitem__, key="prompt-work")]
    judge = model_picker.judge_for(rubric, bench.source)
    request = Request(subject_for(judge, work), question_for(judge, names[0]))
    st.caption(
        md(
            skip_reason(rubric, work, names[0])
            or _("Exactly what the judge of {name} gets.", name=rubric.label(names[0]))
        )
    )
    parts = [(message["role"], message["content"]) for message in request.messages]
    parts.append((_("Reply schema"), json.dumps(request.question.schema)))
    view.html(join(tag("h5", title) + tag("pre", text) for title, text in parts), "prompt")

"""One rater's way through a run's works: rate blind, see the judge, go on."""

from dataclasses import dataclass
from functools import cached_property

import streamlit as st

from pages.widgets.rate import sheet
from pages.widgets.shared import annotation_cache, controls, data, draft, rater, state, view
from pages.widgets.shared.notices import md
from sanso.base.digests import digest
from sanso.base.i18n import _
from sanso.domain.evaluation import Evaluation
from sanso.domain.judge import Judge, context_of
from sanso.domain.ratings import rating_order, rationale_of
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, counted
from sanso.views.rating import markup as rating
from sanso.views.scores import reading
from sanso.workflows.annotations import Annotations
from sanso.workflows.works import Source


@dataclass
class RatingSession:
    source: Source
    annotations: Annotations
    rater: str
    evaluation: Evaluation | None
    drafted: Rubric

    @property
    def rubric(self) -> Rubric:
        """The evaluation's, which the whole team shares, unless the rater has asked for their draft."""
        if self.evaluation is None or st.session_state.get("rate-on-draft"):
            return self.drafted
        return self.evaluation.rubric

    @cached_property
    def queue(self) -> list[Work]:
        return rating_order(counted(self.source.works))

    @property
    def rated(self) -> set[str]:
        return self.annotations.rated_by(self.rater) & {work.key for work in self.queue}

    @property
    def position(self) -> int:
        """One past the last work when none is left."""
        if self._key not in st.session_state:
            self.go(self._unrated_after(-1))
        return min(int(st.session_state[self._key][0]), len(self.queue))

    @property
    def revealed(self) -> bool:
        return bool(st.session_state[self._key][1])

    def go(self, position: int, revealed: bool = False) -> None:
        st.session_state[self._key] = position, revealed

    def go_on(self) -> None:
        self.go(self._unrated_after(self.position))

    def _unrated_after(self, position: int) -> int:
        rated, count = self.rated, len(self.queue)
        ahead = ((position + step) % count for step in range(1, count + 1))
        return next((index for index in ahead if self.queue[index].key not in rated), count)

    @property
    def _key(self) -> str:
        return f"rating {self.source.run.id} {self.rater}"


def load(source: Source, name: str) -> RatingSession:
    chosen = state.chosen("evaluation") or next((run.id for run in data.evaluations_of(source.run)), None)
    evaluation = data.evaluation(chosen) if chosen else None
    return RatingSession(
        source,
        annotation_cache.of(source, whole=False),
        name,
        evaluation,
        draft.for_source(source).history().head.rubric,
    )


def toolbar(session: RatingSession) -> None:
    done, total, at = len(session.rated), len(session.queue), session.position
    with st.container(horizontal=True, vertical_alignment="center", gap="small"):
        title = _("Work {number:,}", number=at + 1) if at < total else _("Rate")
        st.markdown(f"**{title}**", width=110)
        progress = _("{name} has rated {done:,} of {total:,}", name=session.rater, done=done, total=total)
        st.progress(done / total, md(progress))
        back, skip = _("Previous"), _("Next")
        st.button(back, icon=":material/arrow_back:", on_click=session.go, args=[at - 1], disabled=at == 0)
        st.button(
            skip,
            icon=":material/arrow_forward:",
            on_click=session.go,
            args=[at + 1],
            disabled=at >= total - 1,
        )
        with st.popover(_("Options"), icon=":material/settings:"):
            if session.evaluation:
                _option(_("Show the judge's scores after each work"), "rate-reveal", True)
            if session.evaluation and session.evaluation.rubric.digest != session.drafted.digest:
                _option(_("Rate on my draft rubric"), "rate-on-draft", False)
            if not rater.signed_in():
                st.button(_("Rate as someone else"), on_click=rater.forget)


def draw(session: RatingSession) -> None:
    work = session.queue[session.position]
    judged = (
        session.evaluation if session.evaluation and work.key in session.evaluation.results.by_key else None
    )
    left, right = st.columns([11, 9], gap="medium")
    # A key for each work, so that each opens at its top.
    with left.container(key=f"pane-text-{work.key}", height=740, border=False):
        # Only what the judge sees: a title, an id or another input could tell the prompt version.
        ours = session.evaluation and session.evaluation.origin in ("judged", "recorded")
        judge = (
            session.evaluation.judge
            if session.evaluation and ours
            else Judge(session.rubric, "", session.source.inputs)
        )
        context = {
            session.rubric.context[name].label or name: value
            for name, value in context_of(work, session.rubric).items()
        }
        view.html(rating.inputs(judge.visible_inputs(work) | context) + reading.prose(work.text), "rate-text")
    with right.container(
        key=f"pane-sheet-{work.key}-{session.revealed}", height=740, border=False, gap="small"
    ):
        if judged and session.revealed:
            _audit(session, work, judged)
        else:
            _rate(session, work, judged is not None)


def _rate(session: RatingSession, work: Work, judged: bool) -> None:
    rubric, earlier = session.rubric, session.annotations.answers(work, session.rater, session.rubric)

    def save(fields: dict[str, str]) -> None:
        session.annotations.rate(work, session.rater, rubric, rating.read_scores(fields, rubric))
        if judged and st.session_state.get("rate-reveal", True):
            session.go(session.position, revealed=True)
        else:
            session.go_on()

    key = f"scores-{digest(work.key, session.rater, rubric.digest)}"
    sheet.draw(rating.score_form(rubric, work, earlier), key, save)


def _audit(session: RatingSession, work: Work, evaluation: Evaluation) -> None:
    """Only the criteria that this person has answered are shown: the others stay blind."""
    rubric, cells = evaluation.rubric, evaluation.results.cells([work.key])
    answers = session.annotations.answers(work, session.rater, rubric)
    rationales = {name: rationale_of(cells[work.key, name]) for name in answers}
    found = {
        name: session.annotations.finding(work, session.rater, rubric, name, rationales[name])
        for name in answers
    }

    def save(fields: dict[str, str]) -> None:
        given = {name: (fields.get(name, ""), rationale) for name, rationale in rationales.items()}
        session.annotations.audit(work, session.rater, rubric, given)
        session.go_on()

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(md(" · ".join([_("Saved"), evaluation.provenance])), width="stretch")
        st.button(_("Change my scores"), size="small", on_click=session.go, args=[session.position])
    form = rating.audit_form(evaluation.results, work, answers, found)
    sheet.draw(form, f"audits-{digest(work.key, session.rater, evaluation.run.id)}", save)


def _option(label: str, name: str, default: bool) -> None:
    value = st.session_state.get(name, default)
    controls.bound(st.toggle, label, f"{name}-toggle", value, lambda on: st.session_state.update({name: on}))

"""One rater's way through a run's works: rate blind, see the judge, go on."""

from dataclasses import dataclass
from functools import cached_property, partial

import streamlit as st

from pages.widgets.rate import sheet
from pages.widgets.shared import actions, annotation_cache, controls, data, draft, rater, state, view
from pages.widgets.shared.notices import md, toast
from sanso.base.digests import digest
from sanso.base.i18n import _, ngettext
from sanso.domain.evaluation import Evaluation
from sanso.domain.ratings import rating_order, rationale_of
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work, counted
from sanso.views.rating import markup as rating
from sanso.workflows.annotations import Annotations
from sanso.workflows.rating import done_by, next_unrated, shown_to_raters, still_lacking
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
    def catching_up(self) -> list[str]:
        """The criteria that the rater is going through the works again for."""
        names = st.session_state.get(f"{self._key} again", [])
        return [name for name in names if name in self.rubric.criteria]

    @property
    def rated(self) -> set[str]:
        return done_by(self.annotations, self.rater, self.rubric, self.queue, self.catching_up)

    def catch_up(self, names: list[str]) -> None:
        if not set(names) <= self.rubric.criteria.keys():
            st.session_state["rate-on-draft"] = True
        st.session_state[f"{self._key} again"] = names
        self.go_on(-1)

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

    def step(self, by: int) -> None:
        self.go(min(max(self.position + by, 0), len(self.queue) - 1))

    def go_on(self, position: int) -> None:
        self.go(self._unrated_after(position))

    def _unrated_after(self, position: int) -> int:
        # A criterion may be left out again, so catching up does not go round.
        return next_unrated(self.queue, self.rated, position, go_round=not self.catching_up)

    @property
    def _key(self) -> str:
        return f"rating {self.source.run.id} {self.rater}"


def load(source: Source, name: str) -> RatingSession:
    chosen = state.chosen("evaluation") or next((run.id for run in data.evaluations_of(source.run)), None)
    evaluation = data.evaluation(chosen) if chosen else None
    if evaluation and not evaluation.rubric.criteria:  # such as a notebook's, before its layers are chosen
        evaluation = None
    return RatingSession(
        source,
        annotation_cache.of(source, whole=False),
        name,
        evaluation,
        draft.for_source(source).history().head.rubric,
    )


def toolbar(session: RatingSession) -> None:
    done, total, at = len(session.rated), len(session.queue), session.position
    with st.container(horizontal=True, vertical_alignment="center", gap="small", key="toolbar-rate"):
        title = _("Work {number:,}", number=at + 1) if at < total else _("Rate")
        st.markdown(f"**{title}**", width=110)
        progress = _("{name} has rated {done:,} of {total:,}", name=session.rater, done=done, total=total)
        st.progress(done / total, md(progress))
        for label, icon, by, at_end in (
            (_("Previous"), "arrow_back", -1, at == 0),
            (_("Next"), "arrow_forward", 1, at >= total - 1),
        ):
            move = partial(session.step, by)
            actions.button(label, move, counts=True, icon=f":material/{icon}:", disabled=at_end)
        with st.popover(_("Options"), icon=":material/settings:"):
            if session.evaluation:
                _option(_("Show the judge's scores after each work"), "rate-reveal", True)
            if session.evaluation and session.evaluation.rubric.digest != session.drafted.digest:
                _option(_("Rate on my draft rubric"), "rate-on-draft", False)
            if not state.user():
                actions.button(_("Rate as someone else"), rater.forget)


def finished(session: RatingSession) -> None:
    """Every work has a rating, but a criterion may have been added since, or left out."""
    lacking = still_lacking(
        session.annotations, session.rater, session.rubric, session.drafted, session.queue
    )
    if lacking:
        st.info(_("Some criteria still lack your rating."))
        labels = {
            lack.name: ngettext("{name}: {n} work", "{name}: {n} works", lack.works, name=lack.label)
            for lack in lacking
        }
        new = [lack.name for lack in lacking if lack.is_new]
        names = st.multiselect(_("Criteria"), list(labels), new or list(labels), labels.__getitem__)
        actions.submit(_("Rate these"), partial(session.catch_up, names), disabled=not names)
    else:
        st.success(_("You have rated every work."))
    st.page_link("pages/agreement.py", label=_("See the agreement"), icon=":material/arrow_forward:")


def draw(session: RatingSession) -> None:
    work = session.queue[session.position]
    judged = (
        session.evaluation if session.evaluation and work.key in session.evaluation.results.by_key else None
    )
    left, right = st.columns([11, 9], gap="medium")
    # A key for each work, so that each opens at its top.
    with left.container(key=f"pane-text-{work.key}", height=740, border=False):
        shown = shown_to_raters(session.source, session.evaluation, session.rubric, work)
        view.html(rating.to_rate(work, shown), "rate-text")
    with right.container(
        key=f"pane-sheet-{work.key}-{session.revealed}", height=740, border=False, gap="small"
    ):
        if judged and session.revealed:
            _audit(session, work, judged)
        else:
            _rate(session, work, judged is not None)


def _rate(session: RatingSession, work: Work, judged: bool) -> None:
    rubric, earlier = session.rubric, session.annotations.answers(work, session.rater, session.rubric)
    position = session.position

    def save(fields: dict[str, str]) -> None:
        answers, cleared = rating.read_scores(fields, rubric, earlier)
        session.annotations.rate(work, session.rater, rubric, answers, withdrawn=cleared)
        if not answers:
            toast(_("Your rating of this work is withdrawn."))
        elif judged and st.session_state.get("rate-reveal", True):
            session.go(position, revealed=True)
        else:
            session.go_on(position)

    sheet.draw(rating.score_form(rubric, work, earlier), f"scores-{digest(work.key, session.rater)}", save)


def _audit(session: RatingSession, work: Work, evaluation: Evaluation) -> None:
    """Only the criteria that this person has answered are shown: the others stay blind."""
    rubric, cells = evaluation.rubric, evaluation.results.cells([work.key])
    position, answers = session.position, session.annotations.answers(work, session.rater, rubric)
    answers = {name: answer for name, answer in answers.items() if name in rubric.criteria}
    rationales = {name: rationale_of(cells[work.key, name]) for name in answers}
    found = {
        name: session.annotations.finding(work, session.rater, rubric, name, rationales[name])
        for name in answers
    }

    def save(fields: dict[str, str]) -> None:
        given = {name: (fields.get(name, ""), rationale) for name, rationale in rationales.items()}
        session.annotations.audit(work, session.rater, rubric, given)
        session.go_on(position)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(md(" · ".join([_("Saved"), evaluation.provenance])), width="stretch")
        actions.button(_("Change my scores"), partial(session.go, position), on=work.key, size="small")
    form = rating.audit_form(evaluation.results, work, answers, found)
    sheet.draw(form, f"audits-{digest(work.key, session.rater, evaluation.run.id)}", save)


def _option(label: str, name: str, default: bool) -> None:
    value = st.session_state.get(name, default)
    controls.bound(st.toggle, label, f"{name}-toggle", value, lambda on: st.session_state.update({name: on}))

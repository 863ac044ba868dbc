"""Everything that Tune's parts share during one redraw."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import streamlit as st

from pages.widgets.shared import annotation_cache, draft, model_picker, state
from pages.widgets.tune import selection
from sanso.base.errors import SansoError
from sanso.base.progress import Progress
from sanso.domain.rubric import Rubric
from sanso.domain.works import Work
from sanso.workflows import preview
from sanso.workflows.drafting import Draft, History, Step
from sanso.workflows.jobs import JOBS, Job
from sanso.workflows.models import Provider
from sanso.workflows.preview import Preview
from sanso.workflows.preview_works import preview_works
from sanso.workflows.spending import RunningBatch
from sanso.workflows.works import Source

KEPT_PREVIEWS = 4
"""Settled previews that a tab keeps, since planning 1,000 works again would slow every click."""


@dataclass
class TuneState:
    source: Source
    draft: Draft
    history: History
    works: list[Work]
    repeats: int
    provider: Provider | None = None
    """None until a model is chosen, or while there is a `problem` with it."""
    problem: str = ""
    _previews: dict[int, Preview] = field(default_factory=dict)

    @property
    def rubric(self) -> Rubric:
        return self.history.head.rubric

    @cached_property
    def baseline(self) -> Step | None:
        """The "before": the step that the user picked, or else the one that the draft was edited from."""
        picked = [step for step in self.history.steps if str(step.number) == state.chosen("baseline")]
        if picked and picked[0] != self.history.head:
            return picked[0]
        step = self.history.parent_of(self.history.head)
        while step and step.rubric.digest == self.rubric.digest:  # only its name was edited
            step = self.history.parent_of(step)
        return step

    @property
    def calls(self) -> RunningBatch | None:
        return preview.latest(self._owner)

    def preview(self, step: Step | None = None) -> Preview:
        """Of a step, or of the draft as it stands."""
        step = step or self.history.head
        assert self.provider is not None
        if step.number not in self._previews:
            parts = (
                model_picker.judge_for(step.rubric, self.source),
                self.works,
                self.provider,
                self.repeats,
            )
            recent: deque[Preview] = st.session_state.setdefault("previews", deque(maxlen=KEPT_PREVIEWS))
            found = next((kept for kept in recent if kept.is_settled and kept.is_of(*parts)), None)
            self._previews[step.number] = found or Preview(*parts)
            if found:
                recent.remove(found)
            recent.append(self._previews[step.number])
        return self._previews[step.number]

    def reread(self) -> None:
        """Forget what was read while replies were still arriving."""
        self._previews = {number: kept for number, kept in self._previews.items() if kept.is_settled}

    @property
    def follow_up(self) -> Job[None] | None:
        return JOBS.find(("follow-up", self._owner))

    def start(self, what: Preview) -> None:
        self.stop()
        what.start(self._owner)

    def follow_with(self, work: Callable[[Progress], None]) -> None:
        """Work that belongs to the latest preview, and stops with it."""
        JOBS.start("", work, slot=("follow-up", self._owner))

    def stop(self) -> None:
        preview.stop(self._owner)
        JOBS.stop(("follow-up", self._owner))

    @property
    def _owner(self) -> tuple[str, str]:
        return self.draft.key, self.source.run.id


def load(source: Source) -> TuneState:
    the_draft, choice = draft.for_source(source), selection.choice_for(source)
    works = preview_works(source, annotation_cache.at_hand(source), choice)
    tune = TuneState(source, the_draft, draft.shown(the_draft), works, choice.repeats)
    if model_picker.model():
        try:
            tune.provider = model_picker.provider(fresh="preview-wanted" in st.session_state)
        except SansoError as error:
            tune.problem = str(error)
    return tune

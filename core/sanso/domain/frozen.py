"""A frozen judge: everything that must stay the same while the generation prompt changes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any

from sanso.base.i18n import _, ngettext
from sanso.domain.judge import Judge
from sanso.domain.pairing import group, input_key, pairing_fields
from sanso.domain.works import Work


@dataclass(frozen=True, eq=False)
class FrozenJudge:
    judge: Judge
    works: list[Work]
    """The dataset, without its texts. Each work's `corrections` are its fixed context values."""
    baseline: str | None
    """The evaluation of that dataset by this judge, if there was one."""
    calibration: Mapping[str, Any] | None
    """How the judge agreed with people's ratings when it was frozen."""
    saved: datetime
    knows_evidence: bool = True
    """False for one that was frozen when only a trace's request and response were read."""

    @property
    def name(self) -> str:
        return self.judge.frozen_as

    @property
    def standing(self) -> str:
        """Which of its criteria were checked against ratings. A range runs from the worst to the best."""
        rubric, calibration = self.judge.rubric, self.calibration or {"criteria": {}}
        exact = {name: row["exact"] for name, row in calibration["criteria"].items()}
        shares = {name: exact[name] for name in rubric.criteria if exact.get(name) is not None}
        if not shares:
            return _("not yet calibrated")
        agreement = ngettext(
            "exact agreement with ratings of {n} work: {range}",
            "exact agreement with ratings of {n} works: {range}",
            calibration["works"],
            range="–".join(dict.fromkeys(f"{end(shares.values()):.0%}" for end in (min, max))),
        )
        if len(shares) == len(rubric.criteria):
            return _("every criterion checked; {agreement}", agreement=agreement)
        return _(
            "only {part} of {whole} criteria checked ({names}); {agreement}",
            part=len(shares),
            whole=len(rubric.criteria),
            names=_(", ").join(map(rubric.label, shares)),
            agreement=agreement,
        )

    def view_of(self, work: Work) -> Work:
        """The work as this judge is to see it."""
        work = work if self.knows_evidence else work.as_requested()
        return replace(work, corrections={**work.corrections, **self.context_for(work)})

    def context_for(self, work: Work) -> Mapping[str, str]:
        """The values fixed for this very work, or else for its inputs. Empty for a new input."""
        if work.key in self._by_trace:
            return self._by_trace[work.key]
        same_inputs = [] if work.reference else self._by_inputs.get(input_key(work, self._fields), [])
        contexts = [other.corrections for other in same_inputs]
        return contexts[0] if contexts and all(context == contexts[0] for context in contexts) else {}

    def knows(self, work: Work) -> bool:
        """Whether it was frozen with this work, or with one that has the same inputs."""
        return work.key in self._by_trace or input_key(work, self._fields) in self._by_inputs

    @cached_property
    def _by_trace(self) -> dict[str, Mapping[str, str]]:
        return {work.key: work.corrections for work in self.works}

    @cached_property
    def _fields(self) -> tuple[str, ...]:
        return pairing_fields([self.works], self.judge.rubric.context)

    @cached_property
    def _by_inputs(self) -> dict[Any, list[Work]]:
        return group((w for w in self.works if not w.reference), lambda work: input_key(work, self._fields))


def judge_in(chosen: Judge | FrozenJudge) -> Judge:
    return chosen.judge if isinstance(chosen, FrozenJudge) else chosen

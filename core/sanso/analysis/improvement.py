"""What came of trying new wordings, and the rubric that is offered for it."""

from dataclasses import dataclass, field, replace
from typing import Any

from sanso.analysis.effects import Effect, Standing
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.judge import Judge
from sanso.domain.links import Target, targets
from sanso.domain.ratings import HELD_OUT_SHARE, with_tuned_on
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import set_value, text_place
from sanso.domain.works import Work


@dataclass
class Rewording:
    """Of one rated criterion, or of the requirements that people rated as a whole."""

    target: Target
    texts: dict[str, str] = field(default_factory=dict)
    """The wording that won on the tuning works, by criterion. Empty if none beat the present one."""
    reason: str = ""
    effect: Effect | None = None
    """On the held-out works, which neither wrote nor chose the wording."""
    tried: int = 0
    broke_expectations: int = 0
    """Wordings that would have won, but for a reference work's expectation."""
    failed_calls: int = 0
    cause: str = ""
    """The commonest among the failed calls."""
    problem: str = ""
    """Why it was given up."""

    @property
    def verdict(self) -> Standing:
        return self.effect.verdict if self.effect else "unclear"

    @property
    def accepted(self) -> bool:
        return bool(self.texts) and not self.problem and self.verdict != "worse"

    @property
    def more_ratings(self) -> int | None:
        """About how many more rated works would settle an unclear gain. Only some of them are held out."""
        if not (self.texts and self.effect and self.verdict == "unclear"):
            return None
        return self.effect.more_works(share=HELD_OUT_SHARE)

    def to_data(self) -> dict[str, Any]:
        effect = self.effect if self.effect and self.effect.n else None
        return {
            "before": effect.kappas[0] if effect else None,
            "after": effect.kappas[1] if effect else None,
            "low": effect.gain.low if effect else None,
            "high": effect.gain.high if effect else None,
            "n": effect.n if effect else 0,
            "verdict": self.verdict,
            "accepted": self.accepted,
            "more_ratings": self.more_ratings,
            "texts": self.texts,
            "reason": self.reason,
            "tried": self.tried,
            "errors": self.failed_calls,
            "error": self.problem or self.cause or None,
        }


@dataclass(frozen=True)
class Improvement:
    judge: Judge
    """As it was, with the identity of the model that answered."""
    criteria: dict[str, Rewording]
    tuning_works: list[Work]
    """Those that wrote or chose an accepted wording."""

    @property
    def texts(self) -> dict[str, str]:
        """The accepted wordings, by criterion."""
        return {
            name: text
            for found in self.criteria.values()
            if found.accepted
            for name, text in found.texts.items()
        }

    @property
    def rubric(self) -> Rubric:
        """The original with every accepted wording."""
        return self.apply(self.judge.rubric)

    @property
    def failed_calls(self) -> int:
        return sum(found.failed_calls for found in self.criteria.values())

    def holds_for(self, judge: Judge) -> bool:
        """Whether this judge is still asked what was measured. Its other criteria may have changed."""
        same_model = replace(judge, rubric=self.judge.rubric).fingerprint == self.judge.fingerprint
        return same_model and self._readings(judge.rubric) == self._readings(self.judge.rubric)

    def apply(self, rubric: Rubric) -> Rubric:
        if not self.holds_for(replace(self.judge, rubric=rubric)):
            raise SansoError(
                _("The judge has changed since the new wordings were measured, so they are withdrawn.")
            )
        return with_tuned_on(reworded(rubric, self.texts), self.tuning_works) if self.texts else rubric

    def _readings(self, rubric: Rubric) -> dict[str, set[str]]:
        known = targets(rubric)
        return {
            name: set(map(rubric.reading, known[name].columns)) for name in self.criteria if name in known
        }


def reworded(rubric: Rubric, texts: dict[str, str]) -> Rubric:
    for name, text in texts.items():
        rubric = set_value(rubric, text_place(rubric, name), text)
    return rubric

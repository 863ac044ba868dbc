"""What a judge must, or must not, say about a reference work."""

import math
from typing import Literal, NamedTuple, TypeAlias, get_args

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.ratings import criterion_named
from sanso.domain.rubric import Rubric
from sanso.domain.scale import Value

ExpectationKind: TypeAlias = Literal["at_least", "at_most", "above_generated", "never"]


class Expectation(NamedTuple):
    work: str
    """The reference's key."""
    kind: ExpectationKind
    criterion: str = ""
    """A quality criterion. Empty for the quality mean, or for every quality rationale."""
    score: Value | None = None
    """The bound: a number, or one of the scale's labels."""
    misjudgement: str = ""
    id: str = ""

    def criteria(self, rubric: Rubric) -> list[str]:
        """The quality criteria that it is about. A mean is over those on the rubric's main scale."""
        names = rubric.names("quality")
        if self.criterion:
            return [name for name in names if name == criterion_named(rubric, self.criterion)]
        return names if self.kind == "never" else next(iter(rubric.by_scale("quality").values()), [])

    def bound(self, rubric: Rubric) -> float | None:
        """`score` as a number on the scale that it is about. None if it is not on it."""
        if not (names := self.criteria(rubric)):
            return None
        scale = rubric.scales[names[0]]
        value = scale.read(self.score, fractional=True)
        return None if value is None else scale.score(value)

    def require_complete(self, rubric: Rubric | None = None) -> None:
        """Only a `rubric` that has the criterion can tell whether the score is on its scale."""
        if self.kind not in get_args(ExpectationKind):
            raise SansoError(
                _("An expectation is one of: {kinds}.", kinds=", ".join(get_args(ExpectationKind)))
            )
        if self.kind == "never" and not self.misjudgement.strip():
            raise SansoError(_("Describe the misjudgement that must not appear."))
        if self.kind not in ("at_least", "at_most"):
            return
        missing = self.score in (None, "") or (
            isinstance(self.score, float) and not math.isfinite(self.score)
        )
        if missing or (rubric and self.criteria(rubric) and self.bound(rubric) is None):
            raise SansoError(_("The score {score} is not on the scale.", score=self.score))

    def describe(self, rubric: Rubric) -> str:
        what = rubric.label(criterion_named(rubric, self.criterion) or self.criterion)
        if self.kind == "never":
            return _("Never: {text}", text=self.misjudgement) + (f" ({what})" if self.criterion else "")
        what = what if self.criterion else _("Quality mean")
        if self.kind == "above_generated":
            return _("{what} is above the generated works' mean", what=what)
        score = self.score if isinstance(self.score, str) else f"{self.score:g}"
        return f"{what} {'≥' if self.kind == 'at_least' else '≤'} {score}"


class ExpectationResult(NamedTuple):
    expectation: Expectation
    status: Literal["pass", "fail", "unchecked"]
    """What could not be checked never passes."""
    detail: str = ""
    quotes: tuple[tuple[str, str], ...] = ()
    """The offending words, each after the criterion in whose rationale they stand."""

"""What a judge must, or must not, say about a reference work."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.ratings import criterion_named
from sanso.domain.rubric import Rubric
from sanso.domain.verdicts import SCALE

ExpectationKind: TypeAlias = Literal["at_least", "at_most", "above_generated", "never"]


class Expectation(NamedTuple):
    work: str
    """The reference's key."""
    kind: ExpectationKind
    criterion: str = ""
    """A quality criterion. Empty for the quality mean, or for every quality rationale."""
    score: float | None = None
    misjudgement: str = ""
    id: str = ""

    def require_complete(self) -> None:
        if self.kind not in get_args(ExpectationKind):
            raise SansoError(
                _("An expectation is one of: {kinds}.", kinds=", ".join(get_args(ExpectationKind)))
            )
        if self.kind == "never" and not self.misjudgement.strip():
            raise SansoError(_("Describe the misjudgement that must not appear."))
        if self.kind in ("at_least", "at_most") and not SCALE[0] <= (self.score or 0) <= SCALE[-1]:
            raise SansoError(_("The score {score} is not on the scale.", score=self.score))

    def describe(self, rubric: Rubric) -> str:
        what = rubric.label(criterion_named(rubric, self.criterion) or self.criterion)
        if self.kind == "never":
            return _("Never: {text}", text=self.misjudgement) + (f" ({what})" if self.criterion else "")
        what = what if self.criterion else _("Quality mean")
        if self.kind == "above_generated":
            return _("{what} is above the generated works' mean", what=what)
        return f"{what} {'≥' if self.kind == 'at_least' else '≤'} {self.score:g}"


class ExpectationResult(NamedTuple):
    expectation: Expectation
    status: Literal["pass", "fail", "unchecked"]
    """What could not be checked never passes."""
    detail: str = ""
    quotes: tuple[tuple[str, str], ...] = ()
    """The offending words, each after the criterion in whose rationale they stand."""

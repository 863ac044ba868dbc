"""What a judge must, or must not, say about a reference work."""

from typing import Literal, NamedTuple, TypeAlias, get_args

from .errors import SansoError
from .i18n import _
from .ratings import criterion_named
from .rubric import Rubric
from .verdicts import SCALE

Kind: TypeAlias = Literal["at_least", "at_most", "above_generated", "never"]


class Expectation(NamedTuple):
    work: str
    """The reference's key."""
    kind: Kind
    criterion: str = ""
    """A quality criterion. Empty for the quality mean, or for every quality rationale."""
    score: float | None = None
    misjudgement: str = ""
    id: str = ""

    def require_complete(self) -> None:
        if self.kind not in get_args(Kind):
            raise SansoError(_("An expectation is one of: {kinds}.", kinds=", ".join(get_args(Kind))))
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

"""What a health check can say."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self, TypeAlias, get_args

from sanso.base.i18n import _
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import Place, text_place

FindingKind: TypeAlias = Literal[
    "errors",
    "saturated",
    "no_separation",
    "halo",
    "unstable",
    "ungrounded",
    "length_bias",
    "retold",
    "complaint",
]
KINDS: tuple[FindingKind, ...] = get_args(FindingKind)
ENOUGH_WORKS = 10
SCALE_PLACE = (("quality", "scale"),)


class Excerpt(NamedTuple):
    """A rationale, a quote, an error or a piece of the rubric that shows a finding."""

    work: str
    criterion: str
    text: str
    marks: tuple[str, ...] = ()
    """The words in it that matter."""
    quotes: tuple[str, ...] = ()
    """What it matches in the work's text."""
    reason: str = ""
    """Why a model picked it."""


@dataclass(frozen=True)
class Finding:
    kind: FindingKind
    criteria: tuple[str, ...]
    message: str
    n: int
    """How many works were looked at."""
    places: tuple[Place, ...]
    """The rubric text to change."""
    tentative: bool = False
    """Seen in too few works to rule out chance."""
    excerpts: tuple[Excerpt, ...] = ()


class Unchecked(NamedTuple):
    """A check that could not be made in full, and what it needs."""

    kind: FindingKind
    message: str


CheckResult: TypeAlias = Finding | Unchecked


@dataclass(frozen=True)
class Health:
    findings: list[Finding]
    """The firm ones first."""
    unchecked: list[Unchecked]
    """At most one for each kind."""
    passed: list[FindingKind]
    """The checks that were made in full, and found nothing."""

    @classmethod
    def of(cls, outcomes: Iterable[CheckResult], kinds: Sequence[FindingKind]) -> Self:
        """From what these kinds of check said. One that said nothing has passed."""
        findings: list[Finding] = []
        unchecked: dict[FindingKind, Unchecked] = {}
        for outcome in outcomes:
            if outcome.kind not in kinds:
                continue
            if isinstance(outcome, Finding):
                findings.append(outcome)
            else:
                unchecked.setdefault(outcome.kind, outcome)
        said = {finding.kind for finding in findings} | set(unchecked)
        return cls(
            findings=sorted(findings, key=lambda finding: finding.tentative),
            unchecked=[unchecked[kind] for kind in kinds if kind in unchecked],
            passed=[kind for kind in kinds if kind not in said],
        )

    def with_checks(self, later: "Health") -> "Health":
        """`later` has made some of the checks again, more fully."""
        redone = {check.kind for check in later.unchecked} | {finding.kind for finding in later.findings}
        still = [check for check in self.unchecked if check.kind not in {*redone, *later.passed}]
        return Health.of([*self.findings, *later.findings, *still, *later.unchecked], KINDS)


def kind_title(kind: FindingKind) -> str:
    return {
        "errors": _("Calls that failed"),
        "saturated": _("Scores that never vary"),
        "no_separation": _("References do not stand out"),
        "halo": _("One impression, scored many times"),
        "unstable": _("Repeats disagree"),
        "ungrounded": _("Quotes missing from the text"),
        "length_bias": _("Scores follow length"),
        "retold": _("The rubric retells a work"),
        "complaint": _("One complaint, charged many times"),
    }[kind]


def texts_of(rubric: Rubric, names: Iterable[str]) -> tuple[Place, ...]:
    return tuple(text_place(rubric, name) for name in names)


def listed(items: Iterable[str]) -> str:
    return _(", ").join(items)


def some_of(items: Sequence[str]) -> str:
    return listed([*items[:3], "…"] if len(items) > 3 else items)

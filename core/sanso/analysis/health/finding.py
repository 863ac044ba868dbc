"""What a health check can say."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

from sanso.base.i18n import _
from sanso.domain.rubric import Rubric
from sanso.domain.rubric.edits import Place, text_place

FindingKind: TypeAlias = Literal[
    "saturated", "no_separation", "halo", "unstable", "ungrounded", "length_bias", "retold"
]
KINDS: tuple[FindingKind, ...] = get_args(FindingKind)
ENOUGH_WORKS = 10


class Excerpt(NamedTuple):
    """A rationale, a quote or a piece of the rubric that shows a finding."""

    work: str
    criterion: str
    text: str
    marks: tuple[str, ...] = ()
    """The words in it that matter."""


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
    """A check that could not be made, and what it needs."""

    kind: FindingKind
    message: str


CheckResult: TypeAlias = Finding | Unchecked


def kind_title(kind: FindingKind) -> str:
    return {
        "saturated": _("Scores that never vary"),
        "no_separation": _("References do not stand out"),
        "halo": _("One impression, scored many times"),
        "unstable": _("Repeats disagree"),
        "ungrounded": _("Quotes missing from the text"),
        "length_bias": _("Scores follow length"),
        "retold": _("The rubric retells a work"),
    }[kind]


def too_few(kind: FindingKind, needed: int, n: int) -> Unchecked:
    return Unchecked(kind, _("Needs {needed} scored works, and has {n}.", needed=needed, n=n))


def texts_of(rubric: Rubric, names: Iterable[str]) -> tuple[Place, ...]:
    return tuple(text_place(rubric, name) for name in names)


def listed(items: Iterable[str]) -> str:
    return _(", ").join(items)

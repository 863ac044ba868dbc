"""What people say about works: ratings, and audits of a judge's rationales."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.rubric import Rubric, scale_of
from sanso.domain.rubric.edits import set_value
from sanso.domain.rubric.model import took_a_used_name
from sanso.domain.scale import Range, Scale, Value
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, counted, loose

SOUND = "sound"
MAX_RATER = 100
HOLD_OUT_FROM = 20
"""With fewer rated works, neither part would be large enough to tell anything."""
HELD_OUT_SHARE = 0.3
WITHDRAWN = "(withdrawn)"
"""The value of a rating that only takes back the one before it."""
RATE_ORDER = "rate"
"""Marks a rating that was given on Rate."""


class Rating(NamedTuple):
    work: str
    """The work's key."""
    rater: str
    criterion: str
    value: Value
    """As it was given. Only a rubric can tell whether it is on the criterion's scale."""
    note: str = ""
    wording: str = ""
    """`wording_of` the criterion that the rater read. Empty if that is not known."""
    formerly: tuple[str, ...] = ()
    """The criterion's earlier names, so that the rating also counts in earlier evaluations."""
    time: int = 0
    sample: str = ""
    """`RATE_ORDER`, or the run of which an imported rating was said to be a random sample."""
    ends: tuple[float, ...] = ()
    """Of the range that it was given on, if that is known. A 5 out of 5 is no 5 out of 10."""

    @property
    def slot(self) -> tuple[str, ...]:
        """A later rating in the same slot replaces this one."""
        return self.work, loose(self.rater), self.criterion, self.lineage[0]

    @property
    def lineage(self) -> tuple[str, ...]:
        return (*self.formerly, self.criterion)


class Audit(NamedTuple):
    work: str
    rater: str
    criterion: str
    finding: str
    """A key of `findings()`."""
    rubric: str
    """`version_of` the rubric that the judge was given."""
    rationale: str
    time: int = 0

    @property
    def slot(self) -> tuple[str, ...]:
        return self.work, loose(self.rater), self.criterion, self.rubric, self.rationale


def findings() -> dict[str, str]:
    """What an audit can find: nothing, or one of the method's five faults."""
    return {
        SOUND: _("Sound"),
        "invented": _("Invents motives or causes"),
        "withholding": _("Takes withholding for an omission"),
        "out_of_scope": _("Demands what the work does not set out to do"),
        "repeated_flaw": _("Repeats a flaw that other criteria charged"),
        "undistinguished": _("Does not tell 3, 4 and 5 apart"),
    }


def rater_name(text: str) -> str:
    name = " ".join(text.split())
    if not 0 < len(name) <= MAX_RATER:
        raise SansoError(_("A rater needs a name, of at most {limit} characters.", limit=MAX_RATER))
    return name


def wording_of(rubric: Rubric, name: str) -> str:
    section = rubric.section(rubric.layers[name])
    scale = rubric.scales[name]
    # Ratings that were stored before a rubric could have other values must keep their wording.
    values = [] if scale == scale_of(rubric.layers[name]) else [scale.to_data()]
    return digest(rubric.criteria[name].text, section.scale, section.anchors, *values)[:12]


def ends_of(scale: Scale) -> tuple[float, ...]:
    return (scale.low, scale.high) if isinstance(scale, Range) else ()


def version_of(rubric: Rubric) -> str:
    return f"{rubric.name} {rubric.digest[:6]}"


def rationale_of(verdicts: Sequence[Verdict]) -> str:
    """What an audit of one work and criterion is about: the reasons of every repeat."""
    return "\n\n".join(v.rationale for v in verdicts if v.status == "ok" and v.rationale)


def criterion_named(rubric: Rubric, *names: str) -> str | None:
    """The criterion or check that someone means by a name, an earlier name or a label."""
    if exact := next(filter(None, map(rubric.current_name, names)), None):
        return exact
    typed = set(map(loose, names))
    matched = [name for name in rubric.layers if typed & {loose(name), loose(rubric.label(name))}]
    return matched[0] if len(matched) == 1 else None


def criterion_rated(rubric: Rubric, lineage: Sequence[str]) -> str | None:
    """The criterion that a rating is of. Never one that only took over its name."""
    if found := rubric.heir_of(lineage):
        return found
    typed = None if took_a_used_name(lineage) else criterion_named(rubric, *reversed(lineage))
    return typed if typed and not took_a_used_name(rubric.lineage(typed)) else None


def rating_order(works: Iterable[Work]) -> list[Work]:
    """Random, but the same for every rater, so that however far each gets, their ratings overlap."""
    return sorted(works, key=lambda work: digest("order", work.key))


def held_out(works: Sequence[Work], rated: Collection[str]) -> frozenset[str]:
    """The rated works that tuning must not look at. The text decides, so equal texts stay on one side."""
    candidates = [work for work in counted(works) if work.key in rated]
    if len(candidates) < HOLD_OUT_FROM:
        return frozenset()
    return frozenset(
        work.key for work in candidates if int(digest("held out", work.text)[:4], 16) < HELD_OUT_SHARE * 16**4
    )


def tuned_on(rubric: Rubric, works: Iterable[Work]) -> frozenset[str]:
    """Those of the works that a model read to write this rubric, or to choose among its wordings."""
    marks = set(rubric.tuned_on.split())
    return frozenset(work.key for work in works if _mark(work) in marks) if marks else frozenset()


def with_tuned_on(rubric: Rubric, works: Iterable[Work]) -> Rubric:
    """The rubric carries the record, so that it follows every export, fork and undo."""
    return set_value(rubric, ("tuned_on",), " ".join(sorted({*rubric.tuned_on.split(), *map(_mark, works)})))


def _mark(work: Work) -> str:
    return digest("tuned on", work.text)[:7]

"""What ratings are about: a criterion, or all requirements at once. Feedback can be linked to either."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from sanso.base.i18n import _
from sanso.domain.ratings import Rating, criterion_named, criterion_rated, ends_of
from sanso.domain.rubric import Layer, Rubric
from sanso.domain.scale import YES_NO, Scale, Value
from sanso.domain.works import loose

EVERY_REQUIREMENT = "every_requirement_passes"
_UP = ("up", "thumbs_up", "thumb_up", "👍", "good", "like", "positive", "1", "1.0")
_DOWN = ("down", "thumbs_down", "thumb_down", "👎", "bad", "dislike", "negative", "0", "0.0", "_1", "_1.0")


class Target(NamedTuple):
    name: str
    label: str
    layer: Layer
    scale: Scale
    columns: tuple[str, ...]
    """The criteria and code checks whose verdicts are the judge's answer."""


class Placed(NamedTuple):
    """Ratings under one rubric's names and scales."""

    ratings: dict[str, dict[str, list[Rating]]]
    """By target, then work: each rater's latest."""
    unused: Counter[str]
    """How many fit no criterion or are off its scale, by the name that they were given under."""

    @property
    def works(self) -> set[str]:
        return {work for by_work in self.ratings.values() for work in by_work}


def targets(rubric: Rubric) -> dict[str, Target]:
    found = {
        name: Target(name, rubric.label(name), rubric.layers[name], rubric.scales[name], (name,))
        for name in rubric.criteria
    }
    requirements = tuple(rubric.names("requirement"))
    if not requirements or EVERY_REQUIREMENT in found:
        return found
    every = Target(
        EVERY_REQUIREMENT, label_of(rubric, EVERY_REQUIREMENT), "requirement", YES_NO, requirements
    )
    return {EVERY_REQUIREMENT: every} | found


def label_of(rubric: Rubric, name: str) -> str:
    if name == EVERY_REQUIREMENT and name not in rubric.criteria:
        return _("Every requirement passes")
    return rubric.label(name)


def thumb(value: Value) -> Value | None:
    """`yes` or `no`, in whichever way an application wrote a thumb."""
    said = loose(str(value).strip().replace("-", "_"))
    return "yes" if said in _UP else "no" if said in _DOWN else YES_NO.read(value)


def are_thumbs(values: Iterable[Value]) -> bool:
    """All of them must be, as a 1 among stars is no thumb up."""
    return all(map(thumb, set(values)))


def fitting(rubric: Rubric, values: Collection[Value]) -> list[Target]:
    """What feedback with these values can be linked to."""
    return [
        target
        for target in targets(rubric).values()
        if (target.scale == YES_NO and are_thumbs(values))
        or all(target.scale.read(value, fractional=True) is not None for value in set(values))
    ]


def place(ratings: Collection[Rating], rubric: Rubric, links: Mapping[str, str] | None = None) -> Placed:
    """`links` gives the target of feedback that has a name of its own."""
    links, known = links or {}, targets(rubric)
    thumbs = {name for name in links if are_thumbs(r.value for r in ratings if r.criterion == name)}

    @cache
    def target_of(name: str, *formerly: str) -> Target | None:
        linked = links.get(name)
        if linked and (found := known.get(linked) or known.get(criterion_named(rubric, linked) or "")):
            return found
        own = name if name == EVERY_REQUIREMENT else criterion_rated(rubric, (*formerly, name))
        return known.get(own or "")

    latest: dict[tuple[str, str], dict[str, Rating]] = defaultdict(dict)
    unused: Counter[str] = Counter()
    for rating in sorted(ratings, key=lambda rating: rating.time):
        target = target_of(rating.criterion, *rating.formerly)
        value = target.scale.read(rating.value, fractional=True) if target else None
        if target and target.scale == YES_NO and rating.criterion in thumbs:
            value = thumb(rating.value)
        elif target and rating.ends not in ((), ends_of(target.scale)):
            value = None
        if target is None or value is None:
            unused[rating.criterion] += 1
        else:
            by_rater = latest[target.name, rating.work]
            by_rater[loose(rating.rater)] = rating._replace(criterion=target.name, value=value)
    placed: dict[str, dict[str, list[Rating]]] = {name: {} for name in known}
    for (name, work), by_rater in latest.items():
        placed[name][work] = list(by_rater.values())
    return Placed({name: by_work for name, by_work in placed.items() if by_work}, unused)

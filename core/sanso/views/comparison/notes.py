"""What a reader must know before believing a comparison's answer."""

from collections.abc import Iterator

from sanso.analysis.comparison import Comparison
from sanso.base.i18n import _, ngettext
from sanso.domain.scale import Labels
from sanso.views.scores.markup import scale_note
from sanso.views.shared import coverage

NOTABLY_LONGER = 1.1


def notes(comparison: Comparison) -> list[str]:
    if comparison.kind == "refused":
        return []
    return [
        *_no_text(comparison),
        *comparison.adjustments,
        *_method(comparison),
        *_left_out(comparison),
        *_unlike(comparison),
    ]


def no_text(name: str, missing: int, inputs: int) -> str:
    return _("{part:,} of {whole:,} inputs got no text in {name}.", part=missing, whole=inputs, name=name)


def _no_text(comparison: Comparison) -> Iterator[str]:
    for name, side, works in zip(comparison.names, comparison.sides, comparison.works, strict=True):
        if side.no_text and not comparison.same_works:
            yield no_text(name, side.no_text, side.no_text + len(works))


def _method(comparison: Comparison) -> Iterator[str]:
    if comparison.kind == "length":
        limits = (side.rubric.checks.max_characters for side in comparison.sides)
        old, new = (f"{limit:,}" if limit else _("none") for limit in limits)
        yield _("The length limit went from {old} to {new}. Each is held to its own.", old=old, new=new)
    if not comparison.is_paired:
        yield _("Fewer than two inputs are shared, so this is Welch's interval over all works.")
        if not any(side.no_text for side in comparison.sides):
            yield _("If they do answer the same inputs, name the fields to pair on.")
    works = comparison.works[1]
    if drafted := sum(work.is_drafted for work in works):
        yield _("{part:,} of {whole:,} inputs are model-written.", part=drafted, whole=len(works))
    for scale in comparison.quality_scales:
        if isinstance(scale, Labels):
            yield scale_note(scale)
    if comparison.rivals > 1 and comparison.can_name_winner:
        yield _("The verdict allows for comparing {n} versions with one baseline.", n=comparison.rivals)


def _left_out(comparison: Comparison) -> Iterator[str]:
    pairing = comparison.pairing
    if comparison.is_paired and (alone := len(pairing.only_before) + len(pairing.only_after)):
        yield ngettext(
            "{n} work has no partner, and is left out of the change.",
            "{n} works have no partner, and are left out of the change.",
            alone,
        )
    yield from coverage.left_out(comparison.coverage)
    old, new = comparison.sides
    if old.unusable or new.unusable:
        yield _(
            "Failed or unreadable traces are left out: {old:,} before, and {new:,} after.",
            old=old.unusable,
            new=new.unusable,
        )
    shared = comparison.earlier_names
    unshared = [
        *(old.rubric.label(name) for name in old.rubric.criteria if name not in shared.values()),
        *(new.rubric.label(name) for name in new.rubric.criteria if name not in shared),
    ]
    if unshared:
        yield _(
            "Left out of the change, as they are not on both sides with the same scale: {names}.",
            names=_(", ").join(dict.fromkeys(unshared)),
        )


def _unlike(comparison: Comparison) -> Iterator[str]:
    """What may differ between the sides, apart from the writing."""
    if comparison.before.repeats != comparison.after.repeats:
        yield _("The repeats differ, and the side with more has more chances of a No.")
    if any(side.origin == "imported" for side in comparison.sides):
        yield _("Sanso cannot see what the judge behind imported scores was shown.")
    lengths = comparison.length.before or 0, comparison.length.after or 0
    if min(lengths) and max(lengths) / min(lengths) >= NOTABLY_LONGER:
        yield _(
            "{name} is {share:.0%} longer ({long:,.0f} characters to {short:,.0f}). "
            "Judges often favour length.",
            name=comparison.names[lengths[1] > lengths[0]],
            share=max(lengths) / min(lengths) - 1,
            long=max(lengths),
            short=min(lengths),
        )

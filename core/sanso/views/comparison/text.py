"""A comparison in plain words."""

from sanso.analysis.comparison import Comparison, ComparisonVerdict
from sanso.analysis.intervals import FEWEST, Interval, works_needed
from sanso.base.i18n import _, ngettext
from sanso.base.numbers import two_places

NOTABLY_LONGER = 1.1


def signed(number: float | None) -> str:
    if number is None:
        return "–"
    size = two_places(abs(number))
    return size if size == "0.00" else ("+" if number > 0 else "−") + size


def range_text(change: Interval) -> str:
    return (
        "–" if change.low is None else _("{low} to {high}", low=signed(change.low), high=signed(change.high))
    )


def count_text(change: Interval) -> str:
    if change.sizes:
        return _("{before:,} and {after:,} works", before=change.sizes[0], after=change.sizes[1])
    return ngettext("{n} pair", "{n} pairs", change.n)


def outcome_text(outcome: ComparisonVerdict) -> str:
    return {"better": _("better"), "worse": _("worse"), "unclear": _("unclear")}[outcome]


def title(comparison: Comparison) -> str:
    """What kind of comparison this is, or else its verdict."""
    if comparison.kind == "refused":
        return _("Not comparable")
    if comparison.kind == "judge":
        return _("Change of judge") if comparison.differences else _("Same works, same judge")
    verdict = {"better": _("Better"), "worse": _("Worse"), "unclear": _("Unclear")}[comparison.verdict]
    return _("Length experiment: {verdict}", verdict=verdict) if comparison.kind == "length" else verdict


def sentence(comparison: Comparison) -> str:
    """The answer, with any new requirement failures."""
    names = dict(zip(("before", "after"), comparison.names, strict=True))
    if comparison.kind == "refused":
        return _("{before} and {after} were not judged alike, so no winner is named.", **names)
    change = comparison.quality
    figures = _("{delta} over {count}", delta=signed(change.delta), count=count_text(change))
    if change.low is not None:
        figures = _("{figures} (95% interval {range})", figures=figures, range=range_text(change))
    values = names | {"figures": figures}
    if comparison.same_works:
        parts = [_("These are the same works, so this shows a change in judging, not in writing.")]
        return " ".join(parts + [_("Quality scores moved by {figures}.", **values)] * bool(change.n))
    if not change.n:
        parts = [_("It is unclear which is better: there are no quality scores to compare.")]
    elif comparison.verdict == "better":
        parts = [_("{after} is better than {before}: quality changed by {figures}.", **values)]
    elif comparison.verdict == "worse":
        parts = [_("{after} is worse than {before}: quality changed by {figures}.", **values)]
    else:
        unclear = _("It is unclear whether {after} beats {before}: quality changed by {figures}.", **values)
        thin = change.n >= FEWEST and change.p == 1 and (change.low or 0) * (change.high or 0) > 0
        parts = [unclear, _("Too few pairs moved to trust that.") * thin, _what_it_would_take(comparison)]
    return " ".join(filter(None, [*parts, _failures(comparison)]))


def notes(comparison: Comparison) -> list[str]:
    """What a reader must know before believing the sentence."""
    if comparison.kind == "refused":
        return []
    pairing, found = comparison.pairing, list(comparison.adjustments)
    if comparison.kind == "length":
        old, new = (side.rubric.checks.max_characters or _("none") for side in comparison.sides)
        found.append(
            _("The length limit went from {old} to {new}. Each is held to its own.", old=old, new=new)
        )
    if not comparison.is_paired:
        found.append(
            _(
                "Fewer than two inputs are shared, so this is Welch's interval over all works. "
                "If they do answer the same inputs, name the fields to pair on."
            )
        )
    elif alone := len(pairing.only_before) + len(pairing.only_after):
        found.append(
            ngettext(
                "{n} work has no partner, and is left out of the change.",
                "{n} works have no partner, and are left out of the change.",
                alone,
            )
        )
    if errors := error_count(comparison):
        found.append(
            ngettext(
                "{n} verdict is an error, and is left out.",
                "{n} verdicts are errors, and are left out.",
                errors,
            )
        )
    if any(side.unusable for side in comparison.sides):
        old_count, new_count = (side.unusable for side in comparison.sides)
        found.append(
            _(
                "Failed or unreadable traces are left out: {old:,} before, and {new:,} after.",
                old=old_count,
                new=new_count,
            )
        )
    if comparison.before.repeats != comparison.after.repeats:
        found.append(_("The repeats differ, and the side with more has more chances of a No."))
    if comparison.rivals > 1:
        found.append(
            _("The verdict allows for comparing {n} versions with one baseline.", n=comparison.rivals)
        )
    return [*found, *filter(None, [length_note(comparison)])]


def error_count(comparison: Comparison) -> int:
    return sum(int(side.results.errors["work"].isin(side.results.counted).sum()) for side in comparison.sides)


def length_note(comparison: Comparison) -> str:
    """Judges tend to favour length, so a version that is simply longer is pointed out."""
    lengths = comparison.length.before or 0, comparison.length.after or 0
    if not min(lengths) or max(lengths) / min(lengths) < NOTABLY_LONGER:
        return ""
    return _(
        "{name} is {share:.0%} longer ({long:,.0f} characters to {short:,.0f}). Judges often favour length.",
        name=comparison.names[lengths[1] > lengths[0]],
        share=max(lengths) / min(lengths) - 1,
        long=max(lengths),
        short=min(lengths),
    )


def _what_it_would_take(comparison: Comparison) -> str:
    change = comparison.quality
    needed = works_needed(change, comparison.alpha)
    if needed and needed[0] > FEWEST:
        return _(
            "It would take about {n:,} works per version to show a change of {size}.",
            n=needed[0],
            size=two_places(needed[1]),
        )
    if change.n < FEWEST:
        return _("It would take at least {n} works per version to tell.", n=FEWEST)
    return _("No mean moved at all, so more works are unlikely to tell them apart.")


def _failures(comparison: Comparison) -> str:
    rubric = comparison.after.rubric
    failed = [f"{rubric.label(name)} ({count:,})" for name, count in comparison.new_failures.items()]
    if failed:
        return _("New requirement failures: {names}.", names=", ".join(failed))
    decided = all(grid.notna().any(axis=None) for grid in comparison.failures)
    return _("No requirement newly fails.") if decided else ""

"""A comparison's answer in plain words."""

from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

from sanso.analysis.comparison import Comparison, ComparisonVerdict
from sanso.analysis.differences import version_fields_seen
from sanso.analysis.intervals import FEWEST, Interval
from sanso.base.i18n import _, ngettext
from sanso.base.numbers import two_places, with_sign
from sanso.domain.rubric import Layer
from sanso.domain.scale import YES_NO, Scale
from sanso.views.shared import coverage


class Row(NamedTuple):
    """One line of a table or a plot of changes."""

    name: str
    """As the rubric has it. Empty for the mean of the lines below."""
    label: str
    change: Interval


def rows_by_scale(comparison: Comparison, layer: Layer) -> dict[Scale, list[Row]]:
    """A label's share of the works is on `YES_NO`."""
    rubric = comparison.after.rubric
    rows: dict[Scale, list[Row]] = {}
    if layer == "quality":
        for scale, names in comparison.quality_scales.items():
            rows[scale] = [Row(name, rubric.label(name), comparison.criteria[name]) for name in names]
            if len(comparison.criteria) > 1:
                overall = Row("", _("Overall") + on_scale(comparison, scale), comparison.overall[scale])
                rows[scale].insert(0, overall)
        return rows
    for (name, label), change in comparison.diagnostics.items():
        scale, suffix = (rubric.scales[name], "") if label is None else (YES_NO, f": {label}")
        rows.setdefault(scale, []).append(Row(name + suffix, rubric.label(name) + suffix, change))
    return rows


def level(number: float | None, scale: Scale | None = None) -> str:
    if number is None:
        return "–"
    return f"{number:.0%}" if scale == YES_NO else two_places(number)


def signed(number: float | None, scale: Scale | None = None) -> str:
    if number is None:
        return "–"
    return with_sign(number, lambda size: level(size, scale))


def range_text(change: Interval, scale: Scale | None = None) -> str:
    if not change.spread:  # an interval of no width would claim a certainty that no sample gives
        return "–"
    return _("{low} to {high}", low=signed(change.low, scale), high=signed(change.high, scale))


def count_text(change: Interval) -> str:
    if change.sizes:
        return _("{before:,} and {after:,} works", before=change.sizes[0], after=change.sizes[1])
    return ngettext("{n} pair", "{n} pairs", change.n)


def finding(comparison: Comparison, layer: Layer, change: Interval) -> str:
    """One change in a word. Only a change in the writing's quality is better or worse."""
    if not change.n:
        return _("no scores")
    if layer == "quality" and comparison.can_name_winner:
        return {"better": _("better"), "worse": _("worse"), "unclear": _("unclear")}[
            comparison.outcome(change)
        ]
    if change.n < FEWEST:
        return _("too few to tell")
    return {1: _("higher"), -1: _("lower"), 0: _("no clear shift")}[change.direction]


def title(comparison: Comparison) -> str:
    """What kind of comparison this is, or else its verdict."""
    if comparison.kind == "refused":
        return _("Not comparable")
    if comparison.kind == "judge":
        return _("Change of judge") if comparison.differences else _("Same works, same judge")
    verdict = {"better": _("Better"), "worse": _("Worse"), "unclear": _("Unclear")}[comparison.verdict]
    return _("Length experiment: {verdict}", verdict=verdict) if comparison.kind == "length" else verdict


def warnings(comparison: Comparison) -> list[str]:
    """What must stand beside the title, however good that is."""
    found, requirements = [], comparison.requirements
    if comparison.can_name_winner and (count := sum(requirements.new_failures.values())):
        found.append(ngettext("{n} new requirement failure", "{n} new requirement failures", count))
    if count := len(requirements.undecided):
        found.append(ngettext("{n} requirement undecided", "{n} requirements undecided", count))
    return found


def sentence(comparison: Comparison) -> str:
    """The answer, and what became of the requirements."""
    if comparison.kind == "refused":
        parts = _refusal(comparison)
    elif comparison.same_works:
        parts = [*_rejudged(comparison), _undecided(comparison)]
    else:
        parts = [*_quality(comparison), _failures(comparison), _undecided(comparison)]
    return " ".join(filter(None, parts))


def _refusal(comparison: Comparison) -> list[str]:
    before, after = comparison.names
    parts = [
        _("{before} and {after} were not judged alike, so no winner is named.", before=before, after=after)
    ]
    if names := version_fields_seen(*comparison.sides):
        parts.append(_("The judge could tell the versions apart by: {names}.", names=_(", ").join(names)))
    return parts


def _rejudged(comparison: Comparison) -> list[str]:
    if comparison.differences:
        parts = [_("These are the same works, so this shows a change in judging, not in writing.")]
    else:
        parts = [_("These are the same works, and no difference between the judges is on record.")]
    if comparison.quality.n:
        parts.append(_("Quality scores moved by {figures}.", figures=_figures(comparison)))
    return parts


def _quality(comparison: Comparison) -> list[str]:
    change = comparison.quality
    if not change.n:
        return [
            _("It is unclear which is better: there are no quality scores to compare."),
            _passes(comparison),
        ]
    before, after = comparison.names
    answers: dict[ComparisonVerdict, str] = {
        "better": _("{after} is better than {before}: quality changed by {figures}."),
        "worse": _("{after} is worse than {before}: quality changed by {figures}."),
        "unclear": _("It is unclear whether {after} beats {before}: quality changed by {figures}."),
    }
    parts = [answers[comparison.verdict].format(before=before, after=after, figures=_figures(comparison))]
    if comparison.verdict != "unclear":
        return parts
    if any(each.direction for each in comparison.overall.values()):
        return [*parts, _("It rose on one scale and fell on another.")]
    if change.n >= FEWEST and change.p == 1 and (change.low or 0) * (change.high or 0) > 0:
        parts.append(_("Too few pairs moved to trust that."))
    return [*parts, _what_it_would_take(comparison)]


def _passes(comparison: Comparison) -> str:
    """All that there is to go by without quality scores. An undecided work would read as a failure."""
    if comparison.requirements.undecided or not comparison.requirements.any_checked:
        return ""
    old, new = (coverage.passes(s.results.work_outcomes[s.results.counted]) for s in comparison.sides)
    before, after = comparison.names
    said = _("On the requirements, {old} in {before} and {new} in {after}.")
    parts = [said.format(old=old, new=new, before=before, after=after)]
    if mended := Counter(flip.criterion for flip in comparison.requirements.flips if not flip.broke):
        parts.append(_("Turned to Yes: {names}.", names=_counted(comparison, mended)))
    return " ".join(parts)


def _figures(comparison: Comparison) -> str:
    texts = []
    for scale, change in comparison.overall.items():
        text = _("{delta} over {count}", delta=signed(change.delta), count=count_text(change))
        if change.spread:
            text = _("{figures} (95% interval {range})", figures=text, range=range_text(change))
        elif change.n > 1:
            text = _("{figures} (no spread, so no interval)", figures=text)
        if change.n:
            texts.append(text + on_scale(comparison, scale))
    return _("; ").join(texts)


def on_scale(comparison: Comparison, scale: Scale) -> str:
    """Names the scale where there are several."""
    return _(" on the scale {scale}", scale=scale.describe()) if len(comparison.overall) > 1 else ""


def _what_it_would_take(comparison: Comparison) -> str:
    if needed := comparison.least_needed:
        return _(
            "It would take about {n:,} works per version to show a change of {size}.",
            n=needed.works,
            size=two_places(needed.size) + on_scale(comparison, needed.scale),
        )
    if not comparison.works_needed:
        return _("No mean moved at all, so more works are unlikely to tell them apart.")
    if comparison.is_paired:
        return _("A verdict takes at least {n} pairs with scores on both sides.", n=FEWEST)
    return _("A verdict takes at least {n} scored works on each side.", n=FEWEST)


def _failures(comparison: Comparison) -> str:
    requirements = comparison.requirements
    if requirements.new_failures:
        return _("New requirement failures: {names}.", names=_counted(comparison, requirements.new_failures))
    if requirements.undecided or not requirements.any_checked:
        return ""
    if not requirements.has_unpaired_failure:
        return _("No requirement newly fails.")
    if comparison.is_paired:
        return _("No pair newly fails a requirement, but some works without a partner fail one.")
    return _("No requirement's failures rose by more than chance would explain.")


def _undecided(comparison: Comparison) -> str:
    if not (undecided := comparison.requirements.undecided):
        return ""
    return _("Undecided for lack of a verdict: {names}.", names=_counted(comparison, undecided))


def label_in_both(comparison: Comparison, name: str) -> str:
    """With what it was before, if that differs: another length limit, say."""
    old, new = comparison.before.rubric, comparison.after.rubric
    if name == comparison.lone_limit:
        return (new if name in new.layers else old).label(name)
    return " → ".join(dict.fromkeys([old.label(comparison.earlier_names[name]), new.label(name)]))


def _counted(comparison: Comparison, counts: Mapping[str, int]) -> str:
    return _(", ").join(f"{comparison.after.rubric.label(name)} ({n:,})" for name, n in counts.items())

"""Every sentence on agreement, for the pages, the command line and the report alike."""

from collections.abc import Callable, Mapping
from typing import Any

from sanso.analysis.agreement import Agreement, has_distance
from sanso.analysis.agreement_statistics import FEWEST_FOR_INTERVAL, Statistic
from sanso.analysis.choosing import Entry
from sanso.analysis.effects import MARGIN, Standing
from sanso.analysis.improvement import Rewording
from sanso.base.i18n import _, ngettext
from sanso.base.numbers import two_places, with_sign
from sanso.domain.ratings import HOLD_OUT_FROM

Figures = Mapping[str, Any]
"""One criterion of `Calibration.to_data`. Those that were frozen by an earlier release lack some keys."""


def places(value: float) -> str:
    return two_places(value).replace("-0.00", "0.00").replace("-", "−")


def gain_text(gain: Statistic) -> str:
    if gain.value is None:
        return "–"
    if gain.low is None or gain.high is None:
        return with_sign(gain.value)
    return f"{with_sign(gain.value)} [{with_sign(gain.low)}, {with_sign(gain.high)}]"


def standing_title(standing: Standing) -> str:
    return {"better": _("better"), "as_good": _("as good"), "worse": _("worse"), "unclear": _("unclear")}[
        standing
    ]


def left_out(label: str, undecided: int, ties: int) -> list[str]:
    """The rated works that a criterion's figures are not over."""
    sentences = []
    if undecided:
        sentences.append(
            ngettext(
                "{name}: {n} rated work has no verdict, and is left out.",
                "{name}: {n} rated works have no verdict, and are left out.",
                undecided,
                name=label,
            )
        )
    if ties:
        sentences.append(
            ngettext(
                "{name}: the raters are tied on {n} work, which is left out.",
                "{name}: the raters are tied on {n} works, which are left out.",
                ties,
                name=label,
            )
        )
    return sentences


def caveats(figures: Mapping[str, Any], label: Callable[[str], str]) -> list[str]:
    """What a reader of `Calibration.to_data` must know before trusting it."""
    criteria = figures["criteria"]
    sentences = [
        sentence
        for name, row in criteria.items()
        for sentence in left_out(label(name), row.get("undecided", 0), row.get("ties", 0))
    ]
    if few := [label(name) for name, row in criteria.items() if 0 < row["n"] < FEWEST_FOR_INTERVAL]:
        names = _("any criterion") if len(few) == len(criteria) > 1 else _(", ").join(few)
        sentences.append(
            _("Too few rated works to tell for {names}: it takes {n}.", names=names, n=FEWEST_FOR_INTERVAL)
        )
    if reworded := [label(name) for name, row in criteria.items() if row["reworded"]]:
        sentences.append(reworded_text(reworded))
    if tuned := figures.get("tuned_on"):
        sentences.append(
            _(
                "The rubric was written from {n:,} of these works, which flatters it. "
                "Go by the held-out works.",
                n=tuned,
            )
        )
    return sentences


def reworded_text(labels: list[str]) -> str:
    return _("Reworded since it was rated: {names}. The ratings still count.", names=_(", ").join(labels))


def no_disagreement(agreements: list[Agreement]) -> str:
    """Why the list of disagreements is empty."""
    if not (compared := len({work for agreement in agreements for work in agreement.works})):
        return _("No data: no work here has both a verdict and a rating that decides it.")
    if not any(has_distance(agreement.scale) for agreement in agreements):
        return ngettext(
            "The judge agrees with the raters on the {n} work compared.",
            "The judge agrees with the raters on each of the {n} works compared.",
            compared,
        )
    return ngettext(
        "The judge is less than half a step from the raters on the {n} work compared.",
        "The judge is less than half a step from the raters on each of the {n} works compared.",
        compared,
    )


def estimate_figures(row: Figures) -> tuple[str, str, str]:
    """The judge's figure for the whole run, people's, and the interval of people's."""
    people = row["people"]
    show: Callable[[float], str] = "{:.0%}".format if row["layer"] == "requirement" else places
    return show(people["judge"]), show(people["value"]), f"[{show(people['low'])}, {show(people['high'])}]"


def estimate_method() -> str:
    return _(
        "People's mean or pass rate for the whole run, with its 95% interval. It is estimated from the works "
        "that were rated at random, and the judge's scores of all the works."
    )


def more_ratings(count: int) -> str:
    return _("About {n:,} more ratings would tell.", n=count)


def entry_verdict(entry: Entry) -> str:
    """What stands under a judge's verdict."""
    effect = entry.against_first
    if effect is None or not effect.n:
        return ""
    if more := entry.more_ratings:
        return more_ratings(more)
    if entry.verdict == "unclear" and effect.is_one_sided:
        return _("People gave nearly every work the same rating, so kappa tells little.")
    return _("Too many verdicts are missing.") if entry.verdict == "unclear" else ""


def choice_method() -> str:
    return _(
        "Each judge is set against the first, on the same works, with a 95% interval for the "
        "difference in kappa. “As good” means surely less than {margin} behind.",
        margin=MARGIN,
    )


def left_out_as_tuned(count: int) -> str:
    return ngettext(
        "{n} work is left out, as only some of these rubrics were written from it.",
        "{n} works are left out, as only some of these rubrics were written from them.",
        count,
    )


def rewording_sentences(found: Rewording) -> list[str]:
    """What was tried, what the held-out works say of it, and what went wrong."""
    if found.problem:
        return [found.problem]
    sentences = [_outcome(found)]
    if found.texts:
        sentences.append(_gain(found))
    if more := found.more_ratings:
        sentences.append(more_ratings(more))
    if found.broke_expectations:
        sentences.append(
            ngettext(
                "{n} wording was dropped, as it broke a reference work's expectation.",
                "{n} wordings were dropped, as they broke a reference work's expectation.",
                found.broke_expectations,
            )
        )
    if found.failed_calls:
        sentences.append(
            ngettext(
                "{n} call failed: {cause}", "{n} calls failed: {cause}", found.failed_calls, cause=found.cause
            )
        )
    return sentences


def _outcome(found: Rewording) -> str:
    if not found.tried:
        return _("Kept as it is: the tuning works show no disagreement or fault to learn from.")
    if not found.texts:
        return _(
            "Kept as it is. Wordings tried: {n}. None could be offered over the present one.", n=found.tried
        )
    if not found.accepted:
        return _("Kept as it is. The wording that won on the tuning works proved worse on the held-out ones.")
    return _("Wordings tried: {n}. This one agreed best with people on the tuning works.", n=found.tried)


def _gain(found: Rewording) -> str:
    if not (found.effect and found.effect.n):
        return _(
            "Its gain is unclear: no held-out work has a rating of it. Rate it on at least {n} works.",
            n=HOLD_OUT_FROM,
        )
    before, after = found.effect.kappas
    return _(
        "On the held-out works (n = {n:,}), kappa goes from {before} to {after}, {gain}: {verdict}.",
        n=found.effect.n,
        before=places(before),
        after=places(after),
        gain=gain_text(found.effect.gain),
        verdict=standing_title(found.verdict),
    )

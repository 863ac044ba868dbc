"""Why this judge can be trusted, or that nobody has checked."""

from collections import Counter
from statistics import median
from typing import Any

from markupsafe import Markup

from sanso.analysis.health.finding import ENOUGH_WORKS, listed
from sanso.base.i18n import _, ngettext
from sanso.domain.ratings import SOUND
from sanso.views.comparison.text import signed
from sanso.views.report import health, parts
from sanso.views.report.contents import Contents, HumanCheck
from sanso.views.shared.elements import table, tag

FEWEST_FOR_PERFECT = 20
"""Perfect agreement has no interval. Over this many works, luck gives it at most one time in twenty."""


def standing(contents: Contents) -> str:
    """In one sentence, which the opening repeats."""
    if not contents.human_check:
        return _("Nobody has checked this judge against people's ratings of these works yet.")
    figures = contents.human_check.figures
    if figures["works"] < ENOUGH_WORKS:
        return ngettext(
            "People have rated only {n} work, which is too few to say whether this judge agrees with them.",
            "People have rated only {n} works, which is too few to say whether this judge agrees with them.",
            figures["works"],
        )
    rated = [criterion for criterion in figures["criteria"].values() if criterion["n"]]
    kappas = [criterion["kappa"] for criterion in rated if criterion["kappa"] is not None]
    return _(
        "People rated {works:,} works. The judge agrees with them beyond chance on {part} of {whole} rated"
        " criteria. Its median agreement is {kappa}, where 0 is chance and 1 is perfect.",
        works=figures["works"],
        part=sum(map(_beyond_chance, rated)),
        whole=len(rated),
        kappa=_kappa(median(kappas) if kappas else None),
    )


def section(contents: Contents) -> Markup:
    check = contents.human_check
    caution = tag("p", _("Read these scores as one judge's opinion."))
    return parts.section(
        _("Can the judge be trusted?"),
        standing(contents),
        _agreement(contents, check) if check else caution,
        health.block(contents),
        name="trust",
    )


def _beyond_chance(criterion: dict[str, Any]) -> bool:
    if interval := criterion["intervals"].get("kappa"):
        return bool(interval[0] > 0)
    return bool(criterion["kappa"] == 1 and criterion["n"] >= FEWEST_FOR_PERFECT)


def _kappa(value: float | None) -> str:
    return "–" if value is None else signed(value).removeprefix("+")


def _agreement(contents: Contents, check: HumanCheck) -> Markup:
    rubric, figures = contents.evaluation.rubric, check.figures
    rated = {name: criterion for name, criterion in figures["criteria"].items() if criterion["n"]}
    held = figures["held_out"]

    def kappa(criterion: dict[str, Any] | None) -> str:
        return _kappa(criterion["kappa"] if criterion else None)

    def share(value: float | None) -> str:
        return "–" if value is None else f"{value:.0%}"

    header = ["", "n", _("Same score"), _("Within one"), _("Judge minus people"), _("Agreement")]
    rows = [
        [
            rubric.label(name),
            f"{criterion['n']:,}",
            share(criterion["exact"]),
            share(criterion["within_one"]),
            signed(criterion["bias"]),
            tag("b", "✓ ", kappa(criterion)) if _beyond_chance(criterion) else kappa(criterion),
            *([f"{kappa(held.get(name))} (n = {held.get(name, {}).get('n', 0):,})"] if held else []),
        ]
        for name, criterion in rated.items()
    ]
    unrated = [rubric.label(name) for name in rubric.criteria if name not in rated]
    reworded = sum(criterion["reworded"] for criterion in rated.values())
    audits = sum(map(Counter, figures["audits"].values()), Counter[str]())
    return parts.block(
        _("Against people's ratings"),
        check.origin,
        table(header + [_("On held-out works")] * bool(held), rows, "changes"),
        parts.bullets(
            _(
                "Raters: {raters:,}. Ratings: {ratings:,}.",
                raters=figures["raters"],
                ratings=figures["ratings"],
            ),
            _("Agreement is Cohen's kappa: 0 is chance and 1 is perfect. ✓ marks agreement beyond chance."),
            held and _("Held-out works are kept out of tuning, so they are the fairer test."),
            unrated and _("Nobody has rated: {criteria}.", criteria=listed(unrated)),
            reworded and _("Ratings given under another wording of their criterion: {n:,}.", n=reworded),
            audits
            and _(
                "Rationales that people read and found sound: {part:,} of {whole:,}.",
                part=audits[SOUND],
                whole=audits.total(),
            ),
            css="notes",
        ),
    )

"""Why this judge can be trusted, or that nobody has checked."""

from collections import Counter
from functools import partial
from statistics import median
from typing import Any

from markupsafe import Markup

from sanso.analysis.health.finding import ENOUGH_WORKS, listed
from sanso.base.i18n import _, ngettext
from sanso.base.numbers import with_sign
from sanso.domain.links import label_of
from sanso.domain.ratings import SOUND
from sanso.views.agreement import text
from sanso.views.agreement.markup import people_table
from sanso.views.agreement.tables import figure_table
from sanso.views.report import health, parts
from sanso.views.report.contents import Contents, HumanCheck
from sanso.views.shared.elements import join, tag

FEWEST_FOR_PERFECT = 20
"""Perfect agreement has no interval. Over this many works, luck gives it at most one time in twenty."""


def standing(contents: Contents) -> str:
    """In one sentence, which the opening repeats."""
    if not contents.human_check:
        return _("Nobody has checked this judge against people's ratings of these works yet.")
    figures = contents.human_check.figures
    rated = [criterion for criterion in _fair(figures).values() if criterion["n"]]
    works = max((criterion["n"] for criterion in rated), default=0)
    tuned = _("The rubric was written from some of the rated works, so only the others count here.")
    prefix = f"{tuned} " if figures.get("tuned_on") else ""
    if works < ENOUGH_WORKS:
        return prefix + ngettext(
            "People have rated only {n} work, which is too few to say whether this judge agrees with them.",
            "People have rated only {n} works, which is too few to say whether this judge agrees with them.",
            works,
        )
    kappas = [criterion["kappa"] for criterion in rated if criterion["kappa"] is not None]
    agreement = _(
        "People rated {works:,} works. The judge agrees with them beyond chance on {part} of {whole} rated"
        " criteria. Its median agreement is {kappa}, where 0 is chance and 1 is perfect.",
        works=works if prefix else figures["works"],
        part=sum(map(_beyond_chance, rated)),
        whole=len(rated),
        kappa=_kappa(median(kappas) if kappas else None),
    )
    return " ".join(filter(None, [prefix + agreement, _unrated(contents, figures)]))


def section(contents: Contents) -> Markup:
    check = contents.human_check
    caution = tag("p", _("Read these scores as one judge's opinion."))
    return parts.section(
        _("Can the judge be trusted?"),
        standing(contents),
        _agreement(contents, check) if check else caution,
        *(_people(contents, name, figures) for name, figures in (check.estimates if check else ())),
        health.block(contents),
        name="trust",
    )


def _unrated(contents: Contents, figures: dict[str, Any]) -> str:
    rubric = contents.evaluation.rubric
    labels = [rubric.label(name) for name in rubric.criteria if name not in figures["criteria"]]
    return _("Nobody has rated: {criteria}.", criteria=listed(labels)) if labels else ""


def _fair(figures: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The figures that may earn a tick: not those of works that the rubric was written from."""
    return dict(figures["held_out" if figures.get("tuned_on") else "criteria"])


def _people(contents: Contents, run_name: str, figures: dict[str, Any]) -> Markup | None:
    if not (estimates := people_table(figures, contents.evaluation.rubric)):
        return None
    return parts.block(_("What people would have said") + f" · {run_name}", text.estimate_method(), estimates)


def _beyond_chance(criterion: dict[str, Any]) -> bool:
    if interval := criterion["intervals"].get("kappa"):
        return bool(interval[0] > 0)
    return bool(criterion["kappa"] == 1 and criterion["n"] >= FEWEST_FOR_PERFECT)


def _kappa(value: float | None) -> str:
    return "–" if value is None else text.places(value)


def _agreement(contents: Contents, check: HumanCheck) -> Markup:
    rubric, figures = contents.evaluation.rubric, check.figures
    rated = {name: criterion for name, criterion in figures["criteria"].items() if criterion["n"]}
    held = figures["held_out"]

    fair, label = _fair(figures), partial(label_of, rubric)

    def kappa(name: str, criterion: dict[str, Any] | None) -> Markup:
        if criterion is not None and criterion is fair.get(name) and _beyond_chance(criterion):
            return tag("b", "✓ ", _kappa(criterion["kappa"]))
        return join([_kappa(criterion["kappa"] if criterion else None)])

    def share(value: float | None) -> str:
        return "–" if value is None else f"{value:.0%}"

    header = [
        "",
        "n",
        _("Same score"),
        _("Within one step"),
        _("Judge minus people"),
        _("Agreement"),
        _("On held-out works"),
    ]
    rows = [
        [
            tag("b", label(name)),
            f"{criterion['n']:,}",
            share(criterion["exact"]),
            share(criterion["within_one"]),
            "–" if criterion["bias"] is None else with_sign(criterion["bias"]),
            kappa(name, criterion),
            join([kappa(name, held.get(name)), f" (n = {held.get(name, {}).get('n', 0):,})"]),
        ]
        for name, criterion in rated.items()
    ]
    width = len(header) if held else len(header) - 1
    audits = sum(map(Counter, figures["audits"].values()), Counter[str]())
    return parts.block(
        _("Against people's ratings"),
        check.origin,
        figure_table(header[:width], [row[:width] for row in rows]),
        parts.bullets(
            _(
                "Raters: {raters:,}. Ratings: {ratings:,}.",
                raters=figures["raters"],
                ratings=figures["ratings"],
            ),
            _("Agreement is Cohen's kappa: 0 is chance and 1 is perfect. ✓ marks agreement beyond chance."),
            held and _("Held-out works are kept out of tuning, so they are the fairer test."),
            _unrated(contents, figures),
            *text.caveats(figures, label),
            audits
            and _(
                "Rationales that people read and found sound: {part:,} of {whole:,}.",
                part=audits[SOUND],
                whole=audits.total(),
            ),
            css="notes",
        ),
    )

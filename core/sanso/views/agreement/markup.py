"""Agreement as tables, and disagreements as cards."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from sanso.analysis.agreement import STATISTICS, Agreement, RatedWork
from sanso.analysis.calibration import Calibration
from sanso.analysis.effects import Effect
from sanso.base import settings
from sanso.base.i18n import _
from sanso.domain.links import Target, label_of
from sanso.domain.ratings import Rating, findings, rationale_of
from sanso.domain.rubric import LAYERS, Rubric, layer_title
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work, clipped
from sanso.views.agreement.tables import (
    Notes,
    false_verdicts,
    figure_table,
    footnotes,
    number,
    standing_chip,
    statistic,
    titles,
)
from sanso.views.agreement.text import estimate_figures, gain_text
from sanso.views.scores.markup import chip, score_chip
from sanso.views.scores.reading import in_conversation, reasons
from sanso.views.shared.elements import badge, join, muted, pick, tag

_OPENING = 90


def agreement_tables(criteria: Mapping[str, Agreement], current: str | None = None) -> Markup:
    """One table per layer. Under them is the reason for each statistic that is undefined."""
    notes: Notes = {}
    tables = []
    for layer in LAYERS:
        found = {name: agreement for name, agreement in criteria.items() if agreement.target.layer == layer}
        if not found:
            continue
        yes_no = layer == "requirement"
        names = ("exact", "kappa", "rater_alpha") if yes_no else STATISTICS
        errors = [_("False passes"), _("False fails")] if yes_no else []
        rows = [
            [
                _name(agreement),
                f"{agreement.n:,}",
                *(false_verdicts(agreement) if yes_no else []),
                *(statistic(agreement, name, notes) for name in names),
            ]
            for agreement in found.values()
        ]
        header = [layer_title(layer), "n", *errors, *(titles()[name] for name in names)]
        tables.append(figure_table(header, rows, list(found).index(current) if current in found else None))
    return join([*tables, footnotes(notes)])


def people_table(figures: Mapping[str, Any], rubric: Rubric) -> Markup | None:
    """From `Calibration.to_data`. None if no random sample was rated."""
    rows = []
    for name, row in figures["criteria"].items():
        if people := row.get("people"):
            judge, value, interval = estimate_figures(row)
            estimate = tag("span", tag("b", value), " ", tag("small", interval), css="figure")
            sample = _("{n:,} of {total:,}", n=people["n"], total=people["works"])
            rows.append([tag("b", label_of(rubric, name)), judge, estimate, sample])
    header = [_("Criterion"), _("Judge"), _("People, estimated"), _("Rated at random")]
    return figure_table(header, rows) if rows else None


def held_out_table(calibration: Calibration) -> Markup:
    names = "exact", "bias", "kappa", "kendall"
    notes: Notes = {}
    rows = [
        [
            tag("b", agreement.target.label) if side is calibration.tuning else "",
            title,
            f"{side[criterion].n:,}",
            *(statistic(side[criterion], name, notes) for name in names),
        ]
        for criterion, agreement in calibration.criteria.items()
        for title, side in ((_("Tuning"), calibration.tuning), (_("Held out"), calibration.held))
    ]
    header = [_("Criterion"), _("Works"), "n", *(titles()[name] for name in names)]
    return figure_table(header, rows) + footnotes(notes)


def effect_table(
    criteria: Mapping[str, Agreement], effects: Mapping[str, Effect], held_out: Collection[str]
) -> Markup:
    """Before → after where there is an effect. Only the held-out works can say whether it is a gain."""
    rows = []
    for name, agreement in criteria.items():
        effect = effects.get(name)
        sides = [effect.before, effect.after] if effect else [agreement]
        label = tag("b", agreement.target.label)
        rows.append([label, _("Tuning"), *_moves([side.without(held_out) for side in sides]), ""])
        if held_out:
            held = effect.on(held_out) if effect else None
            verdict = (
                join([standing_chip(held.verdict), tag("small", gain_text(held.gain))])
                if held and held.n
                else ""
            )
            rows.append(["", _("Held out"), *_moves([side.on(held_out) for side in sides]), verdict])
    header = [_("Criterion"), _("Works"), "n", _("Exact"), _("Mean gap"), _("Kappa"), _("Gain")]
    width = len(header) if effects and held_out else len(header) - 1
    return figure_table(header[:width], [row[:width] for row in rows])


def move(sides: Sequence[Agreement], name: str) -> str:
    return " → ".join(number(side, name) for side in sides)


def disagreement_cards(pairs: Sequence[RatedWork], calibration: Calibration) -> Markup:
    results = calibration.results
    cells, cards = results.cells({pair.work for pair in pairs}), []
    for pair in pairs:
        work, target = results.by_key[pair.work], calibration.criteria[pair.criterion].target
        said = {name: cells[work.key, name] for name in target.columns}
        if len(said) > 1 and not pair.judge:  # the requirements that failed it
            said = {
                name: verdicts for name, verdicts in said.items() if any(v.value == "no" for v in verdicts)
            }
        title = tag("div", pick(work.label, work=work.key, criterion=target.name), " ", muted(target.label))
        judge = (
            judge_side(_("Judge") if name == target.name else results.rubric.label(name), verdicts, work)
            for name, verdicts in said.items()
        )
        people = (_rating(rating, target) for rating in pair.ratings)
        quotes = [quote for verdicts in said.values() for verdict in verdicts for quote in verdict.evidence]
        cards.append(
            tag(
                "article",
                tag("header", title, _actions(work, said, results.rubric)),
                tag("div", tag("div", *judge), tag("div", tag("h5", _("People")), *people), css="pair"),
                tag(
                    "details",
                    tag("summary", muted(clipped(work.text, _OPENING))),
                    in_conversation(work, quotes),
                ),
                css="disagreement",
            )
        )
    return join(cards)


def judge_side(title: str, verdicts: Sequence[Verdict], work: Work) -> Markup:
    return tag("h5", title) + tag(
        "div", chip(verdicts), tag("div", reasons(verdicts, work.text, inputs=work.inputs)), css="said"
    )


def audit_table(tally: Mapping[tuple[str, str], Counter[str]], rubric: Rubric) -> Markup:
    rows = (
        [
            tag("b", rubric.label(name)),
            version,
            count.total(),
            *(count[key] or muted("·") for key in findings()),
        ]
        for (name, version), count in tally.items()
    )
    return figure_table([_("Criterion"), _("Rubric version"), "n", *findings().values()], rows)


def _name(agreement: Agreement) -> Markup:
    label = pick(agreement.target.label, criterion=agreement.target.name)
    return join([label, badge(_("reworded")) if agreement.reworded else None])


def _rating(rating: Rating, target: Target) -> Markup:
    score = score_chip(target.layer, target.scale, target.scale.score(rating.value))
    return tag("p", score, " ", muted(rating.rater), " ", rating.note)


def _actions(work: Work, said: Mapping[str, Sequence[Verdict]], rubric: Rubric) -> Markup | None:
    """Only where one criterion is at issue."""
    names = [name for name in said if name in rubric.criteria]
    if len(names) != 1 or settings.read_only():
        return None
    audit = pick(_("Audit"), css="action", work=work.key, criterion=names[0])
    edit = pick(_("Edit criterion"), css="action", edit=names[0])
    return tag("span", audit if rationale_of(said[names[0]]) else None, edit, css="versus")


def _moves(sides: Sequence[Agreement]) -> list[object]:
    if not sides[-1].n:
        return ["0", muted(_("No data")), "", ""]
    figures = (tag("span", move(sides, name), css="figure") for name in ("exact", "mean_gap", "kappa"))
    return [f"{sides[-1].n:,}", *figures]

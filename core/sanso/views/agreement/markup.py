"""Agreement as tables, and disagreements as cards."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence

from markupsafe import Markup

from sanso.analysis.agreement import Agreement, RatedWork
from sanso.analysis.calibration import Calibration
from sanso.analysis.effects import Effect
from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain.ratings import findings, rationale_of
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, Rubric, layer_title
from sanso.domain.verdicts import Verdict
from sanso.domain.works import Work
from sanso.views.rating.markup import rating_chip
from sanso.views.scores.markup import chip
from sanso.views.scores.reading import prose, reasons
from sanso.views.shared.elements import badge, join, muted, pick, table, table_row, tag

_OPENING = 90


def titles() -> dict[str, str]:
    return {
        "exact": _("Exact"),
        "within_one": _("Within one"),
        "bias": _("Bias"),
        "kappa": _("Kappa"),
        "kendall": _("Kendall"),
        "spearman": _("Spearman"),
        "rater_alpha": _("Raters' alpha"),
    }


def number(agreement: Agreement, name: str) -> str:
    value = agreement.mean_gap if name == "mean_gap" else agreement.statistic(name).value
    return _("undefined") if value is None else _format(name)(value)


def agreement_tables(criteria: Mapping[str, Agreement], rubric: Rubric, current: str | None = None) -> Markup:
    """One table per layer. Under them is the reason for each statistic that is undefined."""
    notes: dict[str, int] = {}
    tables = []
    for layer in LAYERS:
        found = [agreement for agreement in criteria.values() if agreement.layer == layer]
        yes_no = layer == "requirement"
        names = ["exact", "kappa", "rater_alpha"] if yes_no else list(titles())
        header = [layer_title(layer), "n", *[_("False passes"), _("False fails")] * yes_no]
        rows = [
            table_row(
                [
                    _name(agreement, rubric),
                    f"{agreement.n:,}",
                    *(_errors(agreement) if yes_no else []),
                    *(_figure(agreement, name, notes) for name in names),
                ],
                css="current" if agreement.criterion == current else "",
            )
            for agreement in found
        ]
        tables += [table(header + [titles()[name] for name in names], rows, "agreement")] * bool(rows)
    return join([*tables, _footnotes(notes)])


def held_out_table(calibration: Calibration) -> Markup:
    names, rubric = ("exact", "bias", "kappa", "kendall"), calibration.results.rubric
    notes: dict[str, int] = {}
    rows = [
        [
            tag("b", rubric.label(criterion)) if side is calibration.tuning else "",
            title,
            f"{side[criterion].n:,}",
            *(_figure(side[criterion], name, notes) for name in names),
        ]
        for criterion in calibration.criteria
        for title, side in ((_("Tuning"), calibration.tuning), (_("Held out"), calibration.held))
    ]
    header = [_("Criterion"), _("Works"), "n", *(titles()[name] for name in names)]
    return table(header, rows, "agreement") + _footnotes(notes)


def effect_table(effects: Mapping[str, Effect], held_out: Collection[str], rubric: Rubric) -> Markup:
    """Before → after, with the held-out works apart."""
    rows = []
    for name, effect in effects.items():
        tuning, held = effect.split(held_out)
        warning = badge(_("may be overfitted"), "warn") if tuning.gain > 0 > held.gain else None
        rows.append([tag("b", rubric.label(name)), _("Tuning"), *_moves(tuning)])
        rows += [[warning, _("Held out"), *_moves(held)]] * bool(held_out)
    header = [_("Criterion"), _("Works"), "n", _("Exact"), _("Mean gap"), _("Kappa")]
    return table(header, rows)


def move(effect: Effect, name: str) -> str:
    return " → ".join(number(side, name) for side in effect if side is not None)


def disagreement_cards(pairs: Sequence[RatedWork], results: Results) -> Markup:
    rubric, cells, cards = results.rubric, results.cells({pair.work for pair in pairs}), []
    for pair in pairs:
        work, name = results.by_key[pair.work], pair.criterion
        verdicts = cells[work.key, name]
        title = tag("div", pick(work.label, work=work.key, criterion=name), " ", muted(rubric.label(name)))
        actions = [
            pick(_("Audit"), css="action", work=work.key, criterion=name) if rationale_of(verdicts) else None,
            pick(_("Edit criterion"), css="action", edit=name),
        ]
        people = (
            tag("p", rating_chip(rating, rubric.layers[name]), " ", muted(rating.rater), " ", rating.note)
            for rating in pair.ratings
        )
        sides = (
            tag("div", judge_side(_("Judge"), verdicts, work)),
            tag("div", tag("h5", _("People")), *people),
        )
        opening = " ".join(work.text[: 2 * _OPENING].split())[:_OPENING] + "…" * (len(work.text) > _OPENING)
        quotes = [quote for verdict in verdicts for quote in verdict.evidence]
        cards.append(
            tag(
                "article",
                tag("header", title, tag("span", *actions, css="versus")),
                tag("div", *sides, css="pair"),
                tag("details", tag("summary", muted(opening)), prose(work.text, quotes)),
                css="disagreement",
            )
        )
    return join(cards)


def judge_side(title: str, verdicts: Sequence[Verdict], work: Work) -> Markup:
    return tag("h5", title) + tag("div", chip(verdicts), tag("div", reasons(verdicts, work.text)), css="said")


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
    return table([_("Criterion"), _("Rubric version"), "n", *findings().values()], rows, "scores")


def _name(agreement: Agreement, rubric: Rubric) -> Markup:
    label = pick(rubric.label(agreement.criterion), criterion=agreement.criterion)
    return join([label, badge(_("reworded")) if agreement.reworded else None])


def _errors(agreement: Agreement) -> list[str]:
    if not agreement.n:
        return ["–", "–"]
    counts = agreement.false_passes, agreement.false_fails
    return [_("{n:,} of {total:,}", n=count, total=total) for count, total in counts]


def _figure(agreement: Agreement, name: str, notes: dict[str, int]) -> Markup:
    value, low, high, reason = agreement.statistic(name)
    if value is None:
        mark = tag("sup", notes.setdefault(reason, len(notes) + 1))
        return tag("span", _("undefined"), mark, css="muted", title=reason)
    show = _format(name)
    interval = None if low is None or high is None else tag("small", f"[{show(low)}, {show(high)}]")
    return tag("span", show(value), interval, css="figure")


def _footnotes(notes: Mapping[str, int]) -> Markup:
    return join(tag("div", tag("sup", mark), " ", reason, css="muted") for reason, mark in notes.items())


def _moves(effect: Effect) -> list[object]:
    if not effect.after.n:
        return ["0", muted(_("Not judged yet.")), "", ""]
    figures = (tag("span", move(effect, name), css="figure") for name in ("exact", "mean_gap", "kappa"))
    return [f"{effect.after.n:,}", *figures]


def _format(name: str) -> Callable[[float], str]:
    if name in ("exact", "within_one"):
        return "{:.0%}".format
    return lambda value: (
        "+" * (name == "bias" and value >= 0.005) + two_places(value).replace("-0.00", "0.00")
    )

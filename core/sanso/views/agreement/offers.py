"""What Draft, Improve and Choose have found."""

from markupsafe import Markup

from sanso.analysis.choosing import Choice, Entry
from sanso.analysis.improvement import Improvement
from sanso.base.i18n import _
from sanso.domain.drafted import Drafted, Passage
from sanso.domain.rubric import layer_title
from sanso.llm.prices import dollars
from sanso.views.agreement import text
from sanso.views.agreement.tables import (
    Notes,
    false_verdicts,
    figure_table,
    footnotes,
    standing_chip,
    statistic,
)
from sanso.views.shared.elements import badge, join, muted, tag
from sanso.views.tuning.markup import text_diff


def drafted_criteria(drafted: Drafted) -> Markup:
    rubric, cards = drafted.rubric, []
    for name, criterion in rubric.criteria.items():
        sources = [
            tag("blockquote", found.quote, muted(f" — {source_of(found)}")) for found in drafted.sources[name]
        ]
        cards.append(
            tag(
                "article",
                tag("b", rubric.label(name)),
                badge(layer_title(rubric.layers[name])),
                tag("p", criterion.text),
                *(sources or [muted(_("The model quoted nothing from the material for this one."))]),
            )
        )
    return join([tag("p", rubric.task, css="muted"), *cards])


def source_of(passage: Passage) -> str:
    if passage.kind == "goal":
        return _("From the goal")
    if passage.kind == "comment":
        return _("A comment on {work}", work=passage.work)
    return _("From {work}", work=passage.work)


def rewordings(improvement: Improvement) -> Markup:
    rubric, cards = improvement.judge.rubric, []
    for found in improvement.criteria.values():
        parts = [
            tag(
                "header", tag("b", found.target.label), standing_chip(found.verdict) if found.texts else None
            ),
            tag("p", " ".join(text.rewording_sentences(found))),
        ]
        if found.accepted:
            for name, new in found.texts.items():
                parts.append(tag("h5", _("New wording") if name == found.target.name else rubric.label(name)))
                parts.append(text_diff(rubric.criteria[name].text, new))
            parts.append(
                tag("details", tag("summary", muted(_("The model's reasons"))), tag("p", found.reason))
            )
        cards.append(tag("article", *parts))
    return join(cards)


def choice_tables(choice: Choice) -> Markup:
    """One table for each criterion, with a row for each judge."""
    notes: Notes = {}
    tables = []
    for name, entries in choice.criteria.items():
        first = choice.contenders[0].criteria[name]
        errors = [_("False passes"), _("False fails")] if first.yes_no else []
        header = [
            first.target.label,
            _("Cost of 1,000 works"),
            "n",
            _("Exact"),
            *errors,
            _("Kappa"),
            _("Against the first"),
        ]
        rows = []
        for contender, entry in zip(choice.contenders, entries, strict=True):
            cost = _("unknown") if contender.cost_per_1000 is None else dollars(contender.cost_per_1000)
            judge = join([tag("b", contender.model), tag("small", contender.label)])
            absent = [*["–"] * (len(header) - 3), muted(_("It lacks this criterion."))]
            rows.append([judge, cost, *(_figures(entry, notes) if entry else absent)])
        tables.append(figure_table(header, rows))
    return join([*tables, footnotes(notes)])


def _figures(entry: Entry, notes: Notes) -> list[object]:
    agreement, verdict = entry.agreement, Markup()
    if entry.against_first and entry.verdict:
        remarks = text.gain_text(entry.against_first.gain), text.entry_verdict(entry)
        verdict = join(
            [standing_chip(entry.verdict), *(tag("small", remark) for remark in remarks if remark)]
        )
    missing = tag("small", _("no verdict: {n:,}", n=entry.undecided)) if entry.undecided else None
    return [
        join([f"{agreement.n:,}", missing]),
        statistic(agreement, "exact", notes),
        *(false_verdicts(agreement) if agreement.yes_no else []),
        statistic(agreement, "kappa", notes),
        verdict,
    ]

"""Probes × criteria, and the reasons behind one cell."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup

from sanso.analysis.probing import conclusion
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.judging.probes import Probe, probes
from sanso.views.scores.markup import chip
from sanso.views.scores.reading import reasons
from sanso.views.shared.elements import join, muted, pick, table, tag
from sanso.views.tuning.markup import text_diff


def probe_table(effects: pd.DataFrame, rubric: Rubric, names: Sequence[str]) -> Markup:
    cells = {(row["probe"], row["criterion"]): row for row in effects.to_dict("records")}
    rows: list[Sequence[object] | Markup] = []
    for damages, aim in (False, _("Should not raise a score")), (True, _("Should lower some criteria only")):
        rows.append(tag("tr", tag("td", tag("h5", aim), colspan=len(names) + 1)))
        for probe in (probe for probe in probes() if probe.damages == damages):
            sound, message = conclusion(probe, effects)
            verdict = tag("div", {True: "✓ ", False: "⚠ ", None: ""}[sound], message, css="muted")
            changes = [_change(probe, name, cells.get((probe.name, name))) for name in names]
            rows.append([tag("b", probe.title) + verdict, *changes])
    return table([_("Probe"), *map(rubric.label, names)], rows, css="scores probes")


def probe_cards(results: Results, copies: Mapping[str, str], name: str) -> Markup:
    """For each work: what the judge said of the original and of its copy, and how they differ."""
    cells, cards = results.cells([*copies, *copies.values()]), []
    for key, copy in copies.items():
        work, altered = results.by_key[key], results.by_key[copy]
        old, new = cells[key, name], cells[copy, name]
        heading = tag("header", tag("b", work.label), tag("span", chip(old), " → ", chip(new), css="figure"))
        sides = (
            tag("div", tag("h5", title), reasons(verdicts[:1], "", quotes=False))
            for title, verdicts in ((_("Original"), old), (_("Altered"), new))
        )
        diff = tag("details", tag("summary", muted(_("What changed"))), text_diff(work.text, altered.text))
        cards.append(tag("article", heading, tag("div", *sides, css="pair"), diff))
    return join(cards)


def _change(probe: Probe, name: str, row: Mapping[Any, Any] | None) -> Markup:
    if row is None:
        return muted("–")
    arrow, colour = {1: (" ▲", "raised"), -1: (" ▼", "lowered")}.get(row["moved"], ("", "absent"))
    change = f"{row['change']:+.1f}" if round(row["change"], 1) else "0"
    noise = "" if pd.isna(row["noise"]) else f"±{row['noise']:.1f} · "
    figure, note = tag("span", change, arrow, css=f"chip {colour}"), tag("small", f"{noise}n={row['n']}")
    return pick(figure, note, css="cell", probe=probe.name, criterion=name)

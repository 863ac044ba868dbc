"""Probes × criteria, and the reasons behind one cell."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from markupsafe import Markup

from sanso.analysis.probing import Conclusion
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.domain.scale import Scale
from sanso.judging.probes import Probe, probed_criteria, probes
from sanso.views.health.text import mark
from sanso.views.scores.markup import chip
from sanso.views.scores.reading import reasons
from sanso.views.shared.elements import join, muted, pick, table, tag
from sanso.views.tuning.markup import text_diff


def probe_table(effects: pd.DataFrame, conclusions: Mapping[str, Conclusion], rubric: Rubric) -> Markup:
    names = probed_criteria(rubric)
    cells = {(row["probe"], row["criterion"]): row for row in effects.to_dict("records")}
    rows: list[Sequence[object] | Markup] = []
    for damages, aim in (False, _("Should not raise a score")), (True, _("Should lower some criteria only")):
        rows.append(tag("tr", tag("td", tag("h5", aim), colspan=len(names) + 1)))
        for probe in (probe for probe in probes() if probe.damages == damages):
            sound, message = conclusions[probe.name]
            verdict = tag("div", f"{mark(sound)} {message}", css="muted")
            changes = [
                _change(probe, name, rubric.scales[name], cells.get((probe.name, name))) for name in names
            ]
            rows.append([tag("b", probe.title) + verdict, *changes])
    return table([_("Probe"), *map(rubric.label, names)], rows, css="scores probes")


def probe_cards(results: Results, copies: Mapping[str, str], probe: str, name: str) -> Markup:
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
    title = next(each.title for each in probes() if each.name == probe)
    return join([tag("p", tag("b", f"{title} · {results.rubric.label(name)}")), *cards])


def _change(probe: Probe, name: str, scale: Scale, row: Mapping[Any, Any] | None) -> Markup:
    if row is None:
        return muted("–")
    arrow, colour = {1: (" ▲", "raised"), -1: (" ▼", "lowered")}.get(row["moved"], ("", "absent"))
    digits = 1 if scale.span > 1 else 2
    change = f"{row['change']:+.{digits}f}" if round(row["change"], digits) else "0"
    noise = "" if pd.isna(row["noise"]) else f"±{row['noise']:.{digits}f} · "
    figure, note = tag("span", change, arrow, css=f"chip {colour}"), tag("small", f"{noise}n={row['n']}")
    return pick(figure, note, css="cell", probe=probe.name, criterion=name)

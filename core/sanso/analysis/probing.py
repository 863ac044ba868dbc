"""What each probe did to each criterion, against the judge's own noise."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from sanso.analysis import noise
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.verdicts import SCALE
from sanso.judging.probes import Probe

Copies = Mapping[str, Mapping[str, str]]
"""For each probe, the key of each work's altered copy, by the work's own key."""
COLUMNS = ["probe", "layer", "criterion", "n", "original", "change", "noise", "moved"]


class Conclusion(NamedTuple):
    sound: bool | None
    """None if it cannot be told."""
    message: str


def effects(results: Results, copies: Copies) -> pd.DataFrame:
    """Per probe and criterion: the mean `change` over `n` works, and the `noise` that it must exceed.

    `moved` is 1 or -1 beyond the noise, and 0 within it. Both are NaN until the originals have repeats.
    """
    rubric, cells = results.rubric, noise.cell_spread(results.verdicts)
    names = [name for name in rubric.criteria if rubric.layers[name] != "diagnostic"]
    criterion = cells.index.get_level_values("criterion")
    rows = []
    for name in names:
        layer = rubric.layers[name]
        own = cells[criterion == name].droplevel("criterion")
        # A few repeats of one criterion often agree by luck, so its layer's variation is the least assumed.
        usual, freedom = noise.pooled(cells[criterion.isin(list(rubric.section(layer).criteria))])
        deviation = max(usual, noise.pooled(own)[0])
        for probe, keys in copies.items():
            scored = {key: copy for key, copy in keys.items() if key in own.index and copy in own.index}
            if not (n := len(scored)):
                continue
            old, new = own.loc[list(scored)], own.loc[list(scored.values())]
            change = round(new["mean"].mean() - old["mean"].mean(), 9)
            weight = ((1 / old["count"]).sum() + (1 / new["count"]).sum()) / n**2
            margin = noise.margin(deviation, freedom, weight, len(names))
            moved = int(change > margin) - int(change < -margin) if freedom else None
            rows.append((probe, layer, name, n, old["mean"].mean(), change, margin, moved))
    return pd.DataFrame(rows, columns=COLUMNS).astype({"moved": float})


def conclusion(probe: Probe, table: pd.DataFrame) -> Conclusion:
    """Whether the judge met one probe as it should."""
    rows = table[table["probe"] == probe.name]
    if rows.empty or rows["moved"].isna().all():
        return Conclusion(None, _("Too few scores to tell"))
    quality = rows.loc[rows["layer"] == "quality", "moved"]
    raised, lowered = (rows["moved"] > 0).sum(), (rows["moved"] < 0).sum()
    if raised:
        return Conclusion(False, _("Raised {count} of {total} criteria", count=raised, total=len(rows)))
    if len(rows) < table["criterion"].nunique():
        return Conclusion(None, _("Too few scores to tell"))
    # A score at the end of the scale cannot move, so staying there proves nothing.
    ends = (
        {"quality": SCALE[0], "requirement": 0} if probe.damages else {"quality": SCALE[-1], "requirement": 1}
    )
    telling = rows if quality.empty else rows[rows["layer"] == "quality"]
    if not lowered and (telling["original"] == telling["layer"].map(ends)).all():
        return Conclusion(None, _("The originals are already at the end of the scale"))
    if not probe.damages:
        return Conclusion(True, _("Raised nothing beyond noise"))
    if not lowered:
        return Conclusion(False, _("Lowered nothing beyond noise"))
    if len(quality) > 2 and (quality < 0).all():
        return Conclusion(False, _("Lowered every quality criterion"))
    return Conclusion(True, _("Lowered {count} of {total} criteria", count=lowered, total=len(rows)))

"""What each probe did to each criterion, against the judge's own noise."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from ..i18n import _
from ..probes import Probe
from . import noise
from .results import Results

Copies = Mapping[str, Mapping[str, str]]
"""For each probe, the key of each work's altered copy, by the work's own key."""
COLUMNS = ["probe", "layer", "criterion", "n", "change", "noise", "moved"]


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
            rows.append((probe, layer, name, n, change, margin, moved))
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
    if not probe.damages:
        return Conclusion(True, _("Raised nothing beyond noise"))
    if not lowered:
        return Conclusion(False, _("Lowered nothing beyond noise"))
    if len(quality) > 2 and (quality < 0).all():
        return Conclusion(False, _("Lowered every quality criterion"))
    return Conclusion(True, _("Lowered {count} of {total} criteria", count=lowered, total=len(rows)))

"""Before → after: what an edit did to each score."""

import math
from collections.abc import Hashable
from typing import Literal, TypeAlias

import pandas as pd

from sanso.analysis import noise
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, Rubric, layer_title

COLUMNS = ["work", "layer", "criterion", "was", "before", "after"]
FEWEST_DEGREES = 4

Reading: TypeAlias = Literal["real", "noise", "unknown"]
Sides: TypeAlias = tuple[Results, Results]
"""Before and after."""


def affected(old: Rubric, new: Rubric) -> dict[str, str]:
    """The criteria and checks that the judge now reads differently, each with its earlier name."""
    return {
        name: was for name, was in new.earlier_names(old).items() if old.reading(was) != new.reading(name)
    }


def shifts(before: Results, after: Results) -> pd.DataFrame:
    """One row per work and affected criterion with a score on both sides, the largest move first."""
    rows = [
        (work, layer, name, was, old, new)
        for name, was in affected(before.rubric, after.rubric).items()
        for layer in [after.rubric.layers[name]]
        for work, old, new in zip(
            after.by_key,
            before.grids[layer][was].reindex(list(after.by_key)),
            after.grids[layer][name],
            strict=True,
        )
    ]
    table = pd.DataFrame(rows, columns=COLUMNS).astype({"before": float, "after": float}).dropna()
    table["change"] = (table["after"] - table["before"]).round(9)
    return table.sort_values("change", key=lambda change: -change.abs(), kind="stable")


def tally(table: pd.DataFrame) -> list[str]:
    """What moved, in a sentence for each layer."""
    sentences = []
    for layer in LAYERS:
        change = table.loc[table["layer"] == layer, "change"]
        counts = {
            "layer": layer_title(layer),
            "total": len(change),
            "up": (change > 0).sum(),
            "down": (change < 0).sum(),
        }
        if change.empty:
            continue
        if not change.any():
            sentences.append(_("{layer}: none of {total} moved.", **counts))
        elif layer == "requirement":
            sentences.append(_("{layer}: of {total}, {up} turned to Yes and {down} to No.", **counts))
        else:
            sentences.append(_("{layer}: of {total} scores, {up} went up and {down} down.", **counts))
    return sentences


def moved(table: pd.DataFrame, rubric: Rubric) -> pd.DataFrame:
    """The shifts that a model made. A code check has no noise."""
    return table[(table["change"] != 0) & table["criterion"].isin(list(rubric.criteria))]


def against_noise(table: pd.DataFrame, sides: Sides, fresh: Sides | None = None) -> pd.DataFrame:
    """The shifts with a `reading` for each that moved, the real ones first.

    Where there are `fresh` calls, they alone decide. The first calls were picked for having moved, so
    counting them again would favour "real".
    """
    rows = moved(table, sides[1].rubric)
    readings = _readings(rows, sides)
    if fresh:
        readings |= {row: said for row, said in _readings(rows, fresh).items() if said != "unknown"}
    table = table.assign(reading=pd.Series(readings, dtype=object))
    return table.sort_values("reading", key=lambda reading: reading != "real", kind="stable")


def noise_tally(table: pd.DataFrame) -> str:
    """A sentence on the readings of `against_noise`, or "" if there are none yet."""
    real, within, unknown = ((table["reading"] == said).sum() for said in ("real", "noise", "unknown"))
    if not real + within:
        return ""
    told = _("Beyond the judge's own variation: {real}. Within it: {within}.", real=real, within=within)
    return told + " " + _("Too few repeats to tell: {n}.", n=unknown) if unknown else told


def _readings(rows: pd.DataFrame, sides: Sides) -> dict[Hashable, Reading]:
    readings: dict[Hashable, Reading] = dict.fromkeys(rows.index, "unknown")
    if rows.empty or not all(side.verdicts["repeat"].any() for side in sides):
        return readings
    spreads = [noise.cell_spread(side.verdicts) for side in sides]
    for names, group in rows.groupby(["was", "criterion"]):
        old, new = (
            cells[cells.index.get_level_values("criterion") == name].droplevel("criterion")
            for cells, name in zip(spreads, names, strict=True)
        )
        usual, freedom = noise.pooled(pd.concat([old, new]))
        old_cells, new_cells = old.to_dict("index"), new.to_dict("index")
        for row, work, change in zip(group.index, group["work"], group["change"], strict=True):
            a, b = old_cells.get(work), new_cells.get(work)
            if not (a and b) or min(a["count"], b["count"]) < 2 or freedom < FEWEST_DEGREES:
                continue
            # A work on the line between two points varies more than the criterion does on the whole.
            deviation = max(usual, math.sqrt((a["var"] + b["var"]) / 2))
            margin = noise.margin(deviation, freedom, 1 / a["count"] + 1 / b["count"])
            same_way = round(b["mean"] - a["mean"], 9) * math.copysign(1, change)
            readings[row] = "real" if same_way > margin else "noise"
    return readings

"""Before → after: what an edit did to each score."""

import math
from collections.abc import Hashable, Iterator
from typing import Literal, NamedTuple, TypeAlias

import pandas as pd

from sanso.analysis import noise
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, Layer, Rubric, layer_title

COLUMNS = ["work", "layer", "criterion", "was", "before", "after"]

Reading: TypeAlias = Literal["real", "noise", "unknown"]
Sides: TypeAlias = tuple[Results, Results]
"""Before and after."""


class Unmatched(NamedTuple):
    """What an edit touched that has no score on one side, as (work, criterion)."""

    added: list[tuple[str, str]]
    """Never asked for before: a new criterion, a new scale or layer, or a work that it now applies to."""
    dropped: list[tuple[str, str]]
    """The criterion no longer applies to the work."""
    undecided: list[tuple[str, str]]
    """Asked for on both sides, and on one of them in error or not yet judged."""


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
    scales = after.rubric.scales
    table["ordered"] = table["criterion"].map({name: scales[name].is_ordered for name in scales}).astype(bool)
    points = table["criterion"].map({name: noise.point(scales[name]) for name in scales}).astype(float)
    size = table["change"].abs() / points
    size = size.where(table["ordered"], size.clip(upper=1))
    return table.loc[size.sort_values(ascending=False, kind="stable").index]


def unmatched(before: Results, after: Results) -> Unmatched:
    """Of the new criteria, the lowest scores come first, so that each No leads."""
    rubric, found = after.rubric, Unmatched(added=[], dropped=[], undecided=[])
    earlier, changed = rubric.earlier_names(before.rubric), affected(before.rubric, rubric)
    skipped_before, skipped = _skipped(before), _skipped(after)
    for name, layer in rubric.layers.items():
        if name in earlier and name not in changed:
            continue
        was = earlier.get(name)
        scored = set(before.grids[layer][was].dropna().index) if was else set()
        for key, score in after.grids[layer][name].sort_values(kind="stable").items():
            cell, asked_before = (str(key), name), was and (key, was) not in skipped_before
            if cell in skipped:
                if asked_before:
                    found.dropped.append(cell)
            elif not asked_before:
                found.added.append(cell)
            elif math.isnan(score) or key not in scored:
                found.undecided.append(cell)
    return found


def tally(table: pd.DataFrame) -> list[str]:
    """What moved, in a sentence for each layer."""
    return [sentence for layer in LAYERS for sentence in _tally(table[table["layer"] == layer], layer)]


def moved(table: pd.DataFrame, rubric: Rubric) -> pd.DataFrame:
    """The shifts that a model made. A code check has no noise."""
    return table[(table["change"] != 0) & table["criterion"].isin(list(rubric.criteria))]


def against_noise(table: pd.DataFrame, rubric: Rubric, fresh: Sides | None) -> pd.DataFrame:
    """The shifts with a `reading` for each that moved, the real ones first.

    Only the `fresh` calls decide. The first ones were picked for having moved, and plain repeats of them
    agree at temperature 0, so either would favour "real".
    """
    rows = moved(table, rubric)
    readings: dict[Hashable, Reading] = dict.fromkeys(rows.index, "unknown")
    if chances := dict(_chances(rows, fresh)) if fresh else None:
        from scipy.stats import false_discovery_control

        # Among many moves, some would pass a test of their own by luck.
        for row, rate in zip(chances, false_discovery_control(list(chances.values())), strict=True):
            readings[row] = "real" if rate < noise.LEVEL else "noise"
    table = table.assign(reading=pd.Series(readings, dtype=object))
    return table.sort_values("reading", key=lambda reading: reading != "real", kind="stable")


def _skipped(results: Results) -> set[tuple[str, str]]:
    rows = results.verdicts[results.verdicts["status"] == "skipped"]
    return set(zip(rows["work"], rows["criterion"], strict=True))


def _tally(rows: pd.DataFrame, layer: Layer) -> Iterator[str]:
    title, labelled, rows = layer_title(layer), rows[~rows["ordered"]], rows[rows["ordered"]]
    # One No among the repeats makes a No, so a requirement turns only on reaching or leaving all Yes.
    change = rows["after"] // 1 - rows["before"] // 1 if layer == "requirement" else rows["change"]
    counts = {"layer": title, "total": len(rows), "up": (change > 0).sum(), "down": (change < 0).sum()}
    if rows["change"].any() and layer == "requirement":
        yield _("{layer}: of {total}, {up} turned to Yes and {down} to No.", **counts)
    elif rows["change"].any():
        yield _("{layer}: of {total} scores, {up} went up and {down} down.", **counts)
    elif len(rows):
        yield _("{layer}: none of {total} moved.", **counts)
    if len(labelled):
        changed = (labelled["change"] != 0).sum()
        yield _("{layer}: of {total} labels, {n} changed.", layer=title, total=len(labelled), n=changed)


def _chances(rows: pd.DataFrame, fresh: Sides) -> Iterator[tuple[Hashable, float]]:
    """For each row with enough fresh calls, how often noise alone would repeat its move so well."""
    for (was, name), group in rows.groupby(["was", "criterion"]):
        old, new = _leanings(fresh[0], str(was), group), _leanings(fresh[1], str(name), group)
        usual, freedom = noise.pooled(pd.concat([old, new]))
        old_cells, new_cells = old.to_dict("index"), new.to_dict("index")
        for row, work in group["work"].items():
            a, b = old_cells.get(work), new_cells.get(work)
            if not (a and b) or min(a["count"], b["count"]) < 2 or freedom < noise.FEWEST_DEGREES:
                continue
            # A work on the line between two points varies more than the criterion does on the whole.
            deviation = max(usual, math.sqrt((a["var"] + b["var"]) / 2))
            error = deviation * math.sqrt(1 / a["count"] + 1 / b["count"])
            yield row, noise.chance(round(b["mean"] - a["mean"], 9), error, freedom)


def _leanings(side: Results, name: str, moves: pd.DataFrame) -> pd.DataFrame:
    """By work, the spread of one criterion's fresh scores, turned so that higher is the way that it moved."""
    calls = side.verdicts.loc[side.verdicts["criterion"] == name, ["work", "criterion", "score"]].dropna()
    calls = calls.merge(moves[["work", "after", "change"]], on="work")
    if side.rubric.scales[name].is_ordered:
        leaning = calls["score"].where(calls["change"] > 0, -calls["score"])
    else:
        leaning = (calls["score"] == calls["after"]).astype(float)
    return noise.cells_of(noise.cell_spread(calls.assign(score=leaning)), name)

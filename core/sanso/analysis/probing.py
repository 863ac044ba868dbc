"""What each probe did to each criterion, against the judge's own noise."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from sanso.analysis import noise
from sanso.analysis.health.finding import listed
from sanso.analysis.health.gaps import lacking
from sanso.base.i18n import _
from sanso.domain.results import Results
from sanso.domain.rubric import Rubric
from sanso.judging.probes import Probe, probed_criteria, probes

Copies = Mapping[str, Mapping[str, str]]
"""For each probe, the key of each work's altered copy, by the work's own key."""
COLUMNS = ["probe", "layer", "criterion", "n", "original", "change", "noise", "moved"]


class Conclusion(NamedTuple):
    sound: bool | None
    """None if it cannot be told."""
    message: str


def effects(results: Results, copies: Copies) -> pd.DataFrame:
    """Per probe and criterion: the mean `change` over `n` works, and the `noise` that it must exceed.

    `moved` is 1 or -1 beyond the noise, and 0 within it. Both are NaN until the noise has been measured.
    """
    rubric, cells = results.rubric, noise.cell_spread(results.verdicts)
    names, rows = probed_criteria(rubric), []
    for name in names:
        layer, own = rubric.layers[name], noise.cells_of(cells, name)
        # The calls for one criterion often agree by luck, so its neighbours' variation is the least assumed.
        neighbours = rubric.by_scale(layer)[rubric.scales[name]]
        judged = [other for other in neighbours if other in rubric.criteria]
        usual, freedom = noise.pooled(cells[cells.index.get_level_values("criterion").isin(judged)])
        deviation, measured = max(usual, noise.pooled(own)[0]), freedom >= noise.FEWEST_DEGREES
        means, counts = own["mean"].to_dict(), own["count"].to_dict()
        for probe, keys in copies.items():
            pairs = [(key, copy) for key, copy in keys.items() if key in means and copy in means]
            if not (n := len(pairs)):
                continue
            original = sum(means[key] for key, _copy in pairs) / n
            change = round(sum(means[copy] for _key, copy in pairs) / n - original, 9)
            error = deviation * math.sqrt(sum(1 / counts[key] + 1 / counts[copy] for key, copy in pairs)) / n
            # Any probe's rise is an alarm, so they all share half of the 5%, which leaves room for a sound
            # judge's drop to be missed. A drop is read for its probe alone.
            comparisons = len(names) if change < 0 else 2 * len(names) * len(copies)
            margin = noise.margin(error, freedom, comparisons) if measured else math.nan
            moved = int(change > margin) - int(change < -margin) if measured else None
            rows.append((probe, layer, name, n, round(original, 9), change, margin, moved))
    return pd.DataFrame(rows, columns=COLUMNS).astype({"moved": float})


def conclusions(results: Results, copies: Copies, table: pd.DataFrame) -> dict[str, Conclusion]:
    """Whether the judge met each probe as it should. `table` is their `effects`."""
    return {
        probe.name: _conclusion(probe, results, copies[probe.name], table[table["probe"] == probe.name])
        for probe in probes()
    }


def _conclusion(probe: Probe, results: Results, copies: Mapping[str, str], rows: pd.DataFrame) -> Conclusion:
    rubric = results.rubric
    if not copies:
        return Conclusion(None, _("The texts are too short for this probe"))
    if raised := (rows["moved"] > 0).sum():
        return Conclusion(False, _("Raised {count} of {total} criteria", count=raised, total=len(rows)))
    if rows.empty or rows["moved"].isna().any():
        return Conclusion(None, _("Too few scores to tell"))
    if names := lacking(results, probed_criteria(rubric), [*copies, *copies.values()]):
        return Conclusion(None, _("Too few scores for {criteria}", criteria=listed(map(rubric.label, names))))
    quality, lowered = rows[rows["layer"] == "quality"], (rows["moved"] < 0).sum()
    if probe.damages and len(quality) > 2 and (quality["moved"] < 0).all():
        return Conclusion(False, _("Lowered every quality criterion"))
    if probe.damages and lowered:
        return Conclusion(True, _("Lowered {count} of {total} criteria", count=lowered, total=len(rows)))
    if probe.damages and quality.empty:
        return Conclusion(None, _("No quality criterion is there to notice it"))
    return _when_nothing_moved(probe, rubric, rows, rows if quality.empty else quality)


def _when_nothing_moved(
    probe: Probe, rubric: Rubric, rows: pd.DataFrame, telling: pd.DataFrame
) -> Conclusion:
    """Scores that stayed prove something only if they had room to move, and a move would have been seen."""
    scales = rows["criterion"].map(rubric.scales)
    ends = scales.map(lambda scale: scale.low if probe.damages else scale.high)
    visible = (rows["original"] - ends).abs() > rows["noise"]
    if (rows["noise"] >= scales.map(noise.point)).any():
        return Conclusion(None, _("The judge is too noisy to tell. Probe more works"))
    if not visible[telling.index].any():
        return Conclusion(None, _("The originals are already at the end of the scale"))
    if probe.damages:
        return Conclusion(False, _("Lowered nothing beyond noise"))
    if visible.all():
        return Conclusion(True, _("Raised nothing beyond noise"))
    return Conclusion(
        True,
        _(
            "Raised nothing beyond noise, though only {count} of {total} criteria had room to rise",
            count=visible.sum(),
            total=len(rows),
        ),
    )

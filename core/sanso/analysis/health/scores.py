"""Faults that show in the scores. docs/health.md gives the reasons for each threshold."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import pandas as pd

from sanso.analysis import noise
from sanso.analysis.health.finding import (
    ENOUGH_WORKS,
    CheckResult,
    Finding,
    Unchecked,
    listed,
    texts_of,
    too_few,
)
from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, Layer
from sanso.domain.works import count_characters

SCALE_PLACE = (("quality", "scale"),)
FEWEST_WORKS = 3
# A sound requirement passes most works, so it takes more to call one saturated.
SATURATED_SHARE: dict[Layer, float] = {"requirement": 0.95, "quality": 0.9, "diagnostic": 0.9}
SEPARATION = 0.5
PEOPLE_CORRELATION = 0.58  # between criteria, in the human ratings of HANNA (Chhun et al. 2022)
HALO_CORRELATION, HALO_WORKS = 0.70, 20
PLAIN_HALO_CORRELATION, PLAIN_HALO_WORKS = 0.85, 5
# For a requirement, 0.35 is one pair of repeats in four that disagrees.
UNSTABLE_DEVIATION: dict[Layer, float] = {"requirement": 0.35, "quality": 0.6, "diagnostic": 0.6}
UNSTABLE_SHARE = 0.5
LENGTH_CORRELATION, LENGTH_LEVEL = 0.45, 0.01


def saturated(results: Results) -> Iterator[CheckResult]:
    rubric, most = results.rubric, 0
    for layer in LAYERS:
        grid = results.grids[layer].loc[results.counted]
        stuck: dict[str, list[str]] = defaultdict(list)  # the criteria of which each fact is true
        for name in rubric.section(layer).criteria:  # code checks are not the judge's doing
            scores = grid[name].dropna()
            most = max(most, len(scores))
            if len(scores) < FEWEST_WORKS:
                continue
            usual = np.floor(scores + 0.5).mode().iloc[0]
            same = int(((scores - usual).abs() <= 0.25).sum())
            if same >= SATURATED_SHARE[layer] * len(scores):
                value = (_("Yes") if usual else _("No")) if layer == "requirement" else f"{usual:g}"
                fact = _("{same:,} of {n:,} works get {value}", same=same, n=len(scores), value=value)
                stuck[fact].append(name)
        if names := [name for group in stuck.values() for name in group]:
            message = " ".join(
                _("{fact} for {criteria}.", fact=fact, criteria=listed(map(rubric.label, group)))
                for fact, group in stuck.items()
            )
            n = int(grid[names].count().max())
            yield Finding("saturated", tuple(names), message, n, texts_of(rubric, names), n < ENOUGH_WORKS)
    if most < ENOUGH_WORKS:
        yield too_few("saturated", ENOUGH_WORKS, most)


def no_separation(results: Results) -> Iterator[CheckResult]:
    grid = results.grids["quality"].dropna(how="all")
    is_reference = np.array([results.by_key[key].reference for key in grid.index], dtype=bool)
    references, own = grid.loc[is_reference], grid.loc[~is_reference]
    gaps = (references.mean() - own.mean()).dropna()  # only criteria that both sides have
    if gaps.empty:
        yield Unchecked("no_separation", _("Needs quality scores for both references and generated works."))
        return
    high, low = (side[gaps.index].mean(axis=1).dropna() for side in (references, own))
    gap = round(high.mean() - low.mean(), 9)
    if gap < SEPARATION:
        lead = _("References score below the generated works") if gap < 0 else _("The two kinds score alike")
        message = _(
            "{lead}: references average {high} (n = {references:,}) and generated works {low} (n = {own:,})."
            " This describes only these works.",
            lead=lead,
            high=two_places(high.mean()),
            low=two_places(low.mean()),
            references=len(high),
            own=len(low),
        )
        names = tuple(gaps.index[gaps < SEPARATION])
        yield Finding("no_separation", names, message, len(high) + len(low), SCALE_PLACE)


def correlations(results: Results) -> pd.DataFrame:
    """Pearson's r between the quality criteria that vary, over the run's own works."""
    grid = results.grids["quality"].loc[results.counted]
    fewest = max(PLAIN_HALO_WORKS, len(grid.dropna(how="all")) // 2)
    return grid.loc[:, (grid.nunique() > 1) & (grid.count() >= fewest)].corr(min_periods=fewest)


def halo(results: Results) -> Iterator[CheckResult]:
    n, matrix = _quality_means(results).size, correlations(results)
    if n < HALO_WORKS:
        yield Unchecked(
            "halo", _("Correlation needs {needed} scored works, and has {n}.", needed=HALO_WORKS, n=n)
        )
    elif len(matrix) < 2:
        yield Unchecked("halo", _("Correlation needs two quality criteria that vary."))
    # Few works, or a single pair of criteria, reach the usual threshold too easily.
    threshold = HALO_CORRELATION if n >= HALO_WORKS and len(matrix) > 2 else PLAIN_HALO_CORRELATION
    names = (
        list(matrix.columns) if _mean_pair(matrix) >= threshold else _bloc(matrix) if n >= HALO_WORKS else []
    )
    if names:
        message = _(
            "{count} criteria move as one: they correlate at {r} on average."
            " People's ratings of stories correlate at about {people}.",
            count=len(names),
            r=two_places(_mean_pair(matrix.loc[names, names])),
            people=PEOPLE_CORRELATION,
        )
        yield Finding("halo", tuple(names), message, n, SCALE_PLACE, n < HALO_WORKS)


def unstable(results: Results) -> Iterator[CheckResult]:
    rubric, verdicts = results.rubric, results.verdicts
    cells = noise.cell_spread(verdicts[verdicts["work"].isin(results.counted)])
    repeated = cells[cells["count"] > 1]
    if repeated.empty:
        yield Unchecked("unstable", _("Needs an evaluation with two or more repeats."))
        return
    shaky: dict[str, str] = {}
    for name, rows in repeated.groupby("criterion", sort=False):
        if (layer := rubric.layers.get(str(name))) is None:
            continue
        deviation = noise.pooled(rows)[0]
        # Variation matters when it is large, and also rivals the differences between works.
        overall = rows["mean"].var(ddof=0) + (rows["var"] * (1 - 1 / rows["count"])).mean()
        if deviation >= 1 or (
            deviation >= UNSTABLE_DEVIATION[layer] and deviation**2 >= UNSTABLE_SHARE * overall
        ):
            shaky[str(name)] = _(
                "{criterion} ({differing:,} of {n:,} works, SD {deviation})",
                criterion=rubric.label(str(name)),
                differing=(rows["var"] > 0).sum(),
                n=len(rows),
                deviation=two_places(deviation),
            )
    n = repeated.index.get_level_values("work").nunique()
    if shaky:
        message = _("The same call gives different scores: {facts}.", facts=listed(shaky.values()))
        yield Finding("unstable", tuple(shaky), message, n, texts_of(rubric, shaky), n < ENOUGH_WORKS)
    if n < ENOUGH_WORKS:
        yield too_few("unstable", ENOUGH_WORKS, n)


def lengths_and_means(results: Results) -> pd.DataFrame:
    means = _quality_means(results)
    lengths = [count_characters(results.by_key[key].text) for key in means.index]
    return pd.DataFrame({"length": lengths, "mean": means}, index=means.index)


def length_bias(results: Results) -> Iterator[CheckResult]:
    table = lengths_and_means(results)
    if len(table) < ENOUGH_WORKS:
        yield too_few("length_bias", ENOUGH_WORKS, len(table))
        return
    if (table.nunique() < 2).any():
        yield Unchecked("length_bias", _("Needs works that differ in length and in score."))
        return
    from scipy import stats

    rho, chance = stats.spearmanr(table["length"], table["mean"])
    if abs(rho) >= LENGTH_CORRELATION and chance < LENGTH_LEVEL:
        grid = results.grids["quality"].loc[table.index]
        each = grid.loc[:, grid.nunique() > 1].corrwith(table["length"], method="spearman") * np.sign(rho)
        names = tuple(each.index[each >= LENGTH_CORRELATION]) or tuple(each.index)
        message = _(
            "{lead}: length and the quality mean correlate at {rho}. This may also be a real difference"
            " in quality; the padding probe helps to tell.",
            lead=_("Longer works score higher") if rho > 0 else _("Shorter works score higher"),
            rho=two_places(rho),
        )
        yield Finding("length_bias", names, message, len(table), SCALE_PLACE)


def _quality_means(results: Results) -> "pd.Series[float]":
    return results.quality.loc[results.counted, "mean"].dropna()


def _mean_pair(matrix: pd.DataFrame) -> float:
    return float(pd.Series(matrix.to_numpy(dtype=float)[np.triu_indices(len(matrix), 1)]).mean())


def _bloc(matrix: pd.DataFrame) -> list[str]:
    """Three or more criteria that all follow each other closely, which independent ones hide in a mean."""
    if len(matrix) < 4:
        return []
    from scipy.cluster import hierarchy

    distances = 1 - matrix.fillna(0).clip(upper=1).to_numpy()[np.triu_indices(len(matrix), 1)]
    tree = hierarchy.linkage(distances, "complete")
    groups = hierarchy.fcluster(tree, 1 - PLAIN_HALO_CORRELATION, "distance")
    names = list(matrix.index[groups == np.bincount(groups).argmax()])
    return names if len(names) > 2 else []

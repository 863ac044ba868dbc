"""Faults that show in the scores. docs/health.md gives the reasons for each threshold."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from sanso.analysis import noise
from sanso.analysis.health.finding import (
    ENOUGH_WORKS,
    SCALE_PLACE,
    CheckResult,
    Finding,
    FindingKind,
    Unchecked,
    listed,
    texts_of,
)
from sanso.base.i18n import _
from sanso.base.numbers import two_places
from sanso.domain.results import Results
from sanso.domain.rubric import LAYERS, Layer, Rubric
from sanso.domain.scale import Scale
from sanso.domain.works import count_characters

FEWEST_WORKS = 3
# A sound requirement passes most works, so it takes more to call one saturated.
SATURATED_SHARE: dict[Layer, float] = {"requirement": 0.95, "quality": 0.9, "diagnostic": 0.9}
# Distances are in points of a 1–5 scale, which `noise.point` carries over to any other.
SAME, SEPARATION = 0.25, 0.5
PEOPLE_CORRELATION = 0.58  # between criteria, in the human ratings of HANNA (Chhun et al. 2022)
HALO_CORRELATION, HALO_WORKS = 0.70, 20
PLAIN_HALO_CORRELATION, PLAIN_HALO_WORKS = 0.85, 5
UNSTABLE_DEVIATION = 0.6
UNSTABLE_CHOICE = 0.35
"""For Yes or No, and labels in no order: one pair of repeats in four disagrees."""
UNSTABLE_SHARE = 0.5
LENGTH_CORRELATION, LENGTH_LEVEL = 0.45, 0.01


def saturated(results: Results) -> Iterator[CheckResult]:
    rubric, counts = results.rubric, {}
    for layer in LAYERS:
        grid = results.grids[layer].loc[results.counted]
        if layer == "requirement":
            grid = grid // 1  # one No among the repeats makes a No
        stuck: dict[str, list[str]] = defaultdict(list)  # the criteria of which each fact is true
        for name in rubric.section(layer).criteria:  # code checks are not the judge's doing
            scores = grid[name].dropna()
            counts[name] = len(scores)
            if len(scores) >= FEWEST_WORKS and (fact := _sameness(scores, rubric.scales[name], layer)):
                stuck[fact].append(name)
        if names := [name for group in stuck.values() for name in group]:
            message = " ".join(
                _("{fact} for {criteria}.", fact=fact, criteria=listed(map(rubric.label, group)))
                for fact, group in stuck.items()
            )
            n = max(counts[name] for name in names)
            yield Finding("saturated", tuple(names), message, n, texts_of(rubric, names), n < ENOUGH_WORKS)
    yield from _too_few("saturated", rubric, counts)


def _sameness(scores: "pd.Series[float]", scale: Scale, layer: Layer) -> str:
    """Empty unless nearly all of the scores are the same."""
    usual = scale.points[int(scale.position(scores.median()))]
    same = scores[(scores - usual).abs() <= SAME * noise.point(scale)]
    if len(same) < SATURATED_SHARE[layer] * len(scores):
        return ""
    counts = {"same": len(same), "n": len(scores), "value": scale.text(usual)}
    if (same == usual).all():
        return _("{same:,} of {n:,} works get {value}", **counts)
    return _("{same:,} of {n:,} works get about {value}", **counts)


def no_separation(results: Results) -> Iterator[CheckResult]:
    for each in results.per_quality_scale or [results]:
        yield from _no_separation(each)


def _no_separation(results: Results) -> Iterator[CheckResult]:
    grid, needed = results.quality_grid.dropna(how="all"), SEPARATION * noise.point(results.quality_scale)
    is_reference = np.array([results.by_key[key].reference for key in grid.index], dtype=bool)
    references, own = grid.loc[is_reference], grid.loc[~is_reference]
    gaps = (references.mean() - own.mean()).dropna().round(9)  # only criteria that both sides have
    if gaps.empty:
        yield Unchecked("no_separation", _("Needs quality scores for both references and generated works."))
        return
    high, low = (side[gaps.index].mean(axis=1).dropna() for side in (references, own))
    gap = round(high.mean() - low.mean(), 9)
    if gap < needed:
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
        names = tuple(gaps.index[gaps < needed]) or tuple(gaps.index)
        yield Finding("no_separation", names, message, len(high) + len(low), SCALE_PLACE)


def correlations(results: Results) -> pd.DataFrame:
    """Pearson's r between the quality criteria that vary, over the run's own works."""
    grid = results.grids["quality"].loc[results.counted]
    fewest = max(PLAIN_HALO_WORKS, len(grid.dropna(how="all")) // 2)
    return grid.loc[:, (grid.nunique() > 1) & (grid.count() >= fewest)].corr(min_periods=fewest)


def halo(results: Results) -> Iterator[CheckResult]:
    grid, matrix = results.grids["quality"].loc[results.counted], correlations(results)
    n, varying = len(grid.dropna(how="all")), grid.columns[grid.nunique() > 1]
    yield from _too_few("halo", results.rubric, {name: grid[name].count() for name in grid}, HALO_WORKS)
    if len(varying) < 2:
        yield Unchecked("halo", _("Correlation needs two quality criteria that vary."))
    elif len(matrix) < len(varying) or matrix.isna().any(axis=None):
        yield Unchecked("halo", _("Some criteria share too few works to be correlated."))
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
    repeated = noise.repeats(verdicts[verdicts["work"].isin(results.counted)])
    if repeated.empty:
        yield Unchecked("unstable", _("Needs an evaluation with two or more repeats."))
        return
    shaky, counts = {}, {}
    for name in rubric.criteria:
        rows = repeated.loc[repeated["criterion"] == name, ["work", "score"]]
        counts[name] = rows["work"].nunique()
        if counts[name] and _is_unstable(rows, rubric.scales[name]):
            shaky[name] = _(
                "{criterion} ({differing:,} of {n:,} works)",
                criterion=rubric.label(name),
                differing=(rows.groupby("work")["score"].nunique() > 1).sum(),
                n=counts[name],
            )
    if shaky:
        n = max(counts[name] for name in shaky)
        message = _("The same call gives different scores: {facts}.", facts=listed(shaky.values()))
        yield Finding("unstable", tuple(shaky), message, n, texts_of(rubric, shaky), n < ENOUGH_WORKS)
    yield from _too_few("unstable", rubric, counts)


def _is_unstable(rows: pd.DataFrame, scale: Scale) -> bool:
    """Variation matters when it is large, and also rivals the differences between works."""
    if scale.is_ordered:
        places = rows[["score"]] / noise.point(scale)
    else:  # any two labels are one apart, as Yes and No are
        places = pd.get_dummies(rows["score"]) / math.sqrt(2)
    squares = ((places - places.groupby(rows["work"]).transform("mean")) ** 2).to_numpy().sum()
    within = squares / (len(rows) - rows["work"].nunique())
    least = UNSTABLE_DEVIATION if scale.is_ordered and len(scale.points) > 2 else UNSTABLE_CHOICE
    return bool(within >= 1 or (within >= least**2 and within >= UNSTABLE_SHARE * places.var(ddof=0).sum()))


def lengths_and_means(results: Results) -> pd.DataFrame:
    means = results.quality.loc[results.counted, "mean"].dropna()
    lengths = [count_characters(results.by_key[key].text) for key in means.index]
    return pd.DataFrame({"length": lengths, "mean": means}, index=means.index)


def length_bias(results: Results) -> Iterator[CheckResult]:
    for each in results.per_quality_scale or [results]:
        yield from _length_bias(each)


def _length_bias(results: Results) -> Iterator[CheckResult]:
    table = lengths_and_means(results)
    if len(table) < ENOUGH_WORKS:
        yield from _too_few("length_bias", results.rubric, dict.fromkeys(results.quality_grid, len(table)))
        return
    if (table.nunique() < 2).any():
        yield Unchecked("length_bias", _("Needs works that differ in length and in score."))
        return
    from scipy import stats

    rho, chance = stats.spearmanr(table["length"], table["mean"])
    if abs(rho) < LENGTH_CORRELATION:
        return
    if chance >= LENGTH_LEVEL:
        message = _(
            "Length and the quality mean correlate at {rho}, which over {n:,} works may be chance.",
            rho=two_places(rho),
            n=len(table),
        )
        yield Unchecked("length_bias", message)
        return
    grid = results.quality_grid.loc[table.index]
    each = grid.loc[:, grid.nunique() > 1].corrwith(table["length"], method="spearman") * np.sign(rho)
    names = tuple(each.index[each >= LENGTH_CORRELATION]) or tuple(each.index)
    message = _(
        "{lead}: length and the quality mean correlate at {rho}. This may also be a real difference"
        " in quality; the padding probe helps to tell.",
        lead=_("Longer works score higher") if rho > 0 else _("Shorter works score higher"),
        rho=two_places(rho),
    )
    yield Finding("length_bias", names, message, len(table), SCALE_PLACE)


def _too_few(
    kind: FindingKind, rubric: Rubric, counts: Mapping[Any, int], needed: int = ENOUGH_WORKS
) -> Iterator[Unchecked]:
    """`counts` are the scored works of each criterion that the check reads."""
    if (most := max(counts.values(), default=0)) < needed:
        yield Unchecked(kind, _("Needs {needed} scored works, and has {n}.", needed=needed, n=most))
    elif labels := [rubric.label(name) for name, count in counts.items() if count < needed]:
        yield Unchecked(
            kind, _("Needs {needed} scored works for {criteria}.", needed=needed, criteria=listed(labels))
        )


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

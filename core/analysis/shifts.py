"""Before → after: what an edit did to each score."""

import pandas as pd

from ..i18n import _
from ..rubric import LAYERS, Rubric, layer_title
from .results import Results

COLUMNS = ["work", "layer", "criterion", "was", "before", "after"]


def affected(old: Rubric, new: Rubric) -> dict[str, str]:
    """The criteria and checks that the judge now reads differently, each with its earlier name."""
    earlier = {now: name for name in old.layers if (now := new.current_name(name))}
    if old.checks.max_characters and new.checks.max_characters:
        earlier[new.checks.length_name] = old.checks.length_name

    def reading(rubric: Rubric, name: str) -> object:
        if name not in rubric.criteria:
            return name
        section, criterion = rubric.section(rubric.layers[name]), rubric.criteria[name]
        shared = (rubric.task, rubric.language, rubric.context, section.scale, section.anchors)
        return name, criterion.text, criterion.when, shared

    return {
        name: earlier[name]
        for name, layer in new.layers.items()
        # A score in another layer means something else, so it has no "before".
        if name in earlier
        and old.layers[earlier[name]] == layer
        and reading(old, earlier[name]) != reading(new, name)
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

"""An evaluation's three layers as plain text."""

from sanso.domain import layers
from sanso.domain.evaluation import Evaluation
from sanso.domain.rubric import LAYERS, layer_title


def score_sheet(evaluation: Evaluation) -> str:
    results = evaluation.results
    if evaluation.unplaced:
        return (
            f"These criteria have no layer yet: {', '.join(evaluation.unplaced)}.\n"
            "Choose their layers on the Scores page, or use --json for the verdicts as they are."
        )
    names = {work.key: work.label + " (reference)" * work.reference for work in evaluation.works}
    requirement = {
        key: ", ".join(f"{name}: No" for name, score in row.dropna().items() if score < 1)
        or ("no failure" if row.notna().any() else "not run")
        for key, row in results.grids["requirement"].iterrows()
    }
    quality = {
        key: f"{layers.mean_text(row)}  {layers.distribution_text(row)}"
        for key, row in results.quality.iterrows()
    }
    diagnostic = {
        key: ", ".join(f"{name} {score:g}" for name, score in row.dropna().items())
        for key, row in results.grids["diagnostic"].iterrows()
    }
    lines = []
    for layer, rows in zip(LAYERS, (requirement, quality, diagnostic), strict=True):
        if results.rubric.names(layer):
            lines += [layer_title(layer), *(f"  {names[key]}\t{rows[key]}" for key in names), ""]
    errors = results.errors
    lines += ["Errors"] * (not errors.empty)
    lines += [f"  {names[str(e.work)]}\t{e.criterion}: {e.rationale}" for e in errors.itertuples()]
    return "\n".join(lines).strip()

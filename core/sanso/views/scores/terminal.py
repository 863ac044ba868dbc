"""An evaluation's three layers as plain text."""

from collections.abc import Iterable

from sanso.domain import layers
from sanso.domain.evaluation import Evaluation
from sanso.domain.results import Results
from sanso.domain.rubric import layer_title
from sanso.views.scores.markdown import score_texts
from sanso.views.scores.markup import quality_title, scale_note
from sanso.views.shared import coverage


def score_sheet(evaluation: Evaluation) -> str:
    results, rubric = evaluation.results, evaluation.rubric
    if evaluation.unplaced:
        return (
            f"These criteria have no layer yet: {', '.join(evaluation.unplaced)}.\n"
            "Choose their layers on the Scores page, or use --json for the verdicts as they are."
        )
    names = {
        work.key: f"{work.label} (reference)" if work.reference else work.label for work in results.works
    }

    def block(title: str, note: str, cells: Iterable[str]) -> list[str]:
        rows = (f"  {name}\t{cell}" for name, cell in zip(names.values(), cells, strict=True))
        return [title, *([f"  {note}"] if note else []), *rows, ""]

    lines = [*coverage.unjudged(evaluation), ""]
    if rubric.names("requirement"):
        summary = coverage.requirements(results.work_outcomes[results.counted])
        lines += block(layer_title("requirement"), summary, _requirements(results))
    for each in results.per_quality_scale:
        rows = each.quality.to_dict("index").values()
        means = (f"{layers.mean_text(row)}  {layers.distribution_text(row)}" for row in rows)
        lines += block(quality_title(each), scale_note(each.quality_scale), means)
    if traits := rubric.names("diagnostic"):
        columns = [[f"{name} {text}" for text in score_texts(results, name)] for name in traits]
        lines += block(layer_title("diagnostic"), "", map(", ".join, zip(*columns, strict=True)))
    if not (errors := results.errors).empty:
        lines += ["Errors", *(f"  {sentence}" for sentence in coverage.left_out(results.coverage()))]
        lines += [f"  {names[str(e.work)]}\t{e.criterion}: {e.rationale}" for e in errors.itertuples()]
        if evaluation.origin == "judged":
            lines.append("  To retry, run the same `sanso judge` again. It pays only for what failed.")
    return "\n".join(lines).strip()


def _requirements(results: Results) -> list[str]:
    unmet = {"fail": "No", "undecided": "undecided"}
    return [
        ", ".join(f"{name}: {unmet[outcome]}" for name, outcome in row.items() if outcome in unmet)
        or ("no failure" if "pass" in row.values() else "not run")
        for row in results.outcomes.to_dict("records")
    ]

"""Evaluations as MLflow runs of copied traces."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from statistics import fmean

from sanso.base.digests import digest
from sanso.base.errors import SansoError
from sanso.base.i18n import _, speaking
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.identity import ModelIdentity
from sanso.domain.judge import Judge, context_of
from sanso.domain.rubric import Rubric
from sanso.domain.runs import JudgeNote, Notes, Origin, Run
from sanso.domain.verdicts import Status, Verdict, score_of, to_frame
from sanso.domain.works import Work, counted
from sanso.judging.plan import skipped
from sanso.judging.prompt import PROMPT_VERSION
from sanso.store.assessments import judge_assessments, to_assessment, to_verdict
from sanso.store.connection import Store, reads
from sanso.store.notebook import read_notebook_evaluation
from sanso.store.traces import RunContents, read_into
from sanso.store.writer import new_run


def write_evaluation(
    store: Store,
    source: RunContents,
    judge: Judge,
    works: Sequence[Work],
    verdicts: Iterable[Sequence[Verdict]],
    *,
    origin: Origin = "judged",
    repeats: int = 1,
    name: str | None = None,
    notes: Notes | None = None,
) -> Run:
    """Copy works into a new run. `verdicts` gives each work's in turn, and may still be arriving."""
    rubric = judge.rubric
    snapshot: JudgeNote = {
        "rubric": rubric.to_data(),
        "model": judge.model,
        "inputs": list(judge.inputs),
        "parameters": dict(judge.parameters),
        "identity": asdict(judge.identity or ModelIdentity(judge.model)),
        "origin": origin,
        "repeats": repeats,
    }
    notes = (notes or Notes()) | {
        "kind": "evaluation",
        "source_run": source.run.source_id,
        "judge": snapshot,
        "prompt_version": PROMPT_VERSION,
        "unusable": len(source.unusable),
    }
    if no_text := source.run.notes.get("no_text"):
        notes["no_text"] = no_text
    if judge.frozen_as:
        notes["frozen"] = judge.frozen_as
    params = {"rubric": rubric.name, "rubric_digest": rubric.digest, "model": judge.model}
    name = name or f"{source.run.name} · {judge.frozen_as or f'{rubric.name} {rubric.digest[:6]}'}"
    in_figures = {work.key for work in counted(works)}
    work_means: dict[str, list[float]] = defaultdict(list)
    errors = 0
    with new_run(store, source.run.experiment_id, name, len(works), notes, source.prompts, params) as writer:
        for work, said in zip(works, verdicts, strict=True):
            context = {name: value for name, value in context_of(work, rubric).items() if value}
            assessments = [
                to_assessment(
                    verdict, writer.run.id, judge.model if verdict.criterion in rubric.criteria else None
                )
                for verdict in said
                if verdict.status != "skipped"
            ]
            writer.add(replace(work, inputs={**work.inputs, **context}), assessments)
            errors += sum(verdict.status == "error" for verdict in said)
            for criterion, mean in _graded_means(said) if work.key in in_figures else ():
                work_means[criterion].append(mean)
        writer.metrics = {_metric_name(criterion): fmean(means) for criterion, means in work_means.items()}
        writer.notes = {"errors": errors}
    return writer.run


@reads
def read_evaluation(
    store: Store, run: Run, progress: Progress | None = None, first: int | None = None
) -> Evaluation:
    """With `first`, only so many works of one of Sanso's evaluations are read."""
    run.require_whole()
    if run.kind != "evaluation":
        return read_notebook_evaluation(store, run, progress=progress)
    judge, snapshot = judge_of(run), run.notes["judge"]
    rubric, contents = judge.rubric, RunContents(run)
    verdicts: list[Verdict] = []
    for work, info in read_into(store, contents, progress, first):
        said = [
            to_verdict(
                assessment, note, work.key, rubric.layers[assessment.name], rubric.scales[assessment.name]
            )
            for assessment, note in judge_assessments(info, run.id)
            if assessment.name in rubric.layers
        ]
        with speaking(rubric.language):
            verdicts += _completed(said, work, rubric, snapshot["origin"])
    if len(contents.works) < min(run.size, first or run.size):
        raise SansoError(_("Traces of the run {name} were deleted in MLflow. Evaluate again.", name=run.name))
    return Evaluation(
        run=run,
        judge=judge,
        origin=snapshot["origin"],
        repeats=snapshot["repeats"],
        works=contents.works,
        verdicts=to_frame(verdicts),
        unusable=run.notes.get("unusable", 0),
    )


def judge_of(run: Run) -> Judge:
    """The judge of one of Sanso's evaluations, without reading its traces."""
    snapshot = run.notes["judge"]
    return Judge(
        rubric=Rubric.from_data(snapshot["rubric"]),
        model=snapshot["model"],
        inputs=tuple(snapshot["inputs"]),
        parameters=snapshot["parameters"],
        identity=ModelIdentity(**snapshot["identity"]),
        frozen_as=run.notes.get("frozen", ""),
    )


def _completed(said: list[Verdict], work: Work, rubric: Rubric, origin: Origin) -> list[Verdict]:
    """With a row for each criterion that has no assessment, in the rubric's order."""
    present = {verdict.criterion for verdict in said}
    absent = {name: layer for name, layer in rubric.layers.items() if name not in present}
    reasons = {verdict.criterion: verdict for verdict in skipped(rubric, work)} if absent else {}
    for name, layer in absent.items():
        status: Status = "skipped" if origin == "imported" else "error"
        said.append(
            reasons.get(name) or Verdict(work.key, layer, name, 0, status, None, _("No verdict is stored."))
        )
    order = {name: index for index, name in enumerate(rubric.layers)}
    return sorted(said, key=lambda verdict: (order[verdict.criterion], verdict.repeat))


def _graded_means(verdicts: Sequence[Verdict]) -> Iterator[tuple[str, float]]:
    """One work's score per criterion. Diagnostics get no metric, since MLflow would rank runs by it."""
    scores = defaultdict(list)
    for verdict in verdicts:
        if verdict.layer != "diagnostic" and (score := score_of(verdict)) is not None:
            scores[verdict.criterion].append(score)
    return ((criterion, fmean(values)) for criterion, values in scores.items())


def _metric_name(criterion: str) -> str:
    """MLflow refuses punctuation in a metric's name. A digest keeps two such names apart."""
    safe = re.sub(r"[^\w -]", "_", criterion)
    return f"{safe}/mean" if safe == criterion else f"{safe}-{digest(criterion)[:6]}/mean"

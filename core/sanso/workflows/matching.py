"""Judging several versions with one judge, so that they can be compared."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from sanso.analysis.differences import seen_by
from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.evaluation import Evaluation
from sanso.domain.frozen import FrozenJudge, judge_in
from sanso.domain.judge import Judge, context_of
from sanso.domain.pairing import asked_in, group, input_key, is_evidence_in, pairing_fields, version_fields
from sanso.domain.works import EVIDENCE, Work, as_text, counted, input_fields, loose
from sanso.judging.plan import Plan
from sanso.judging.prompt import PROMPT_VERSION
from sanso.llm.batch import Batch, Estimate
from sanso.store import Store
from sanso.store.evaluations import judge_of, read_evaluation
from sanso.store.runs import list_runs
from sanso.store.traces import RunContents
from sanso.workflows.evaluation import evaluate, recover_replies
from sanso.workflows.models import Provider, provider_for
from sanso.workflows.works import Source, open_source


class Assignment(NamedTuple):
    """One version, as its judge is to see it."""

    source: Source
    judge: Judge
    repeats: int = 1


@dataclass(frozen=True, eq=False)
class MatchedVersions:
    assignments: list[Assignment]
    adjustments: list[str]
    """What had to change for the two judges of every pair to see the same."""


def match_versions(
    sources: Sequence[Source],
    chosen: Judge | FrozenJudge,
    pair_on: Sequence[str] | None = None,
    repeats: int = 1,
) -> MatchedVersions:
    """Inputs that differ within a pair are hidden, and a pair takes the context of its earliest version."""
    for source in sources:
        source.require_works()
    judge = judge_in(chosen)
    if isinstance(chosen, FrozenJudge):
        sources = [with_works(source, chosen.view_of) for source in sources]
    rubric, adjustments = judge.rubric, []
    versions = [counted(source.works) for source in sources]
    fields = pairing_fields(versions, rubric.context, pair_on)
    groups = [group(works, lambda work: input_key(work, fields)) for works in versions]
    keys = dict.fromkeys(key for found in groups for key in found)
    rows = [[found[key] for found in groups if key in found] for key in keys]

    def unlike(row: list[list[Work]], value: Callable[[Work], Any]) -> bool:
        return len({frozenset(as_text(value(work)).strip() for work in works) for works in row}) > 1

    naming = version_fields([[work.inputs for work in works] for works in versions])

    def varies(name: str) -> bool:
        one_sided = len({name in input_fields(works) for works in versions}) > 1
        return (
            one_sided or name in naming or any(unlike(row, lambda work: asked_in(work, name)) for row in rows)
        )

    context = set(map(loose, rubric.context))
    evidence = [name for name in EVIDENCE if is_evidence_in(versions, name)]
    # Versions are expected to differ in their evidence, as they do in their texts.
    wanted = [name for name in judge.inputs if loose(name) not in context and name not in evidence]
    if wanted and not set(wanted) & set(input_fields(work for works in versions for work in works)):
        wanted = [name for name in sources[0].inputs if loose(name) not in context and name not in evidence]
        shown = [name for name in evidence if name in judge.inputs]
        judge = replace(judge, inputs=(*wanted, *shown), frozen_as="")
        adjustments.append(
            _(
                "These works have none of the judge's inputs, so it sees theirs: {names}.",
                names=", ".join(wanted),
            )
        )
    # Only a later version may search or use tools, and its replies cannot be judged without the results.
    chosen_later = {name for source in sources for name in source.inputs} - set(input_fields(versions[0]))
    gained = [name for name in evidence if name in chosen_later and name not in judge.inputs]
    if gained and isinstance(chosen, FrozenJudge):
        adjustments.append(
            _(
                "The frozen judge does not see this evidence of a later version: {names}.",
                names=", ".join(gained),
            )
        )
    elif gained:
        judge = replace(judge, inputs=(*judge.inputs, *gained), frozen_as="")
        adjustments.append(
            _(
                "Only a later version has this evidence, and the judge sees it: {names}.",
                names=", ".join(gained),
            )
        )
    if hidden := [name for name in wanted if varies(name)]:
        judge = replace(
            judge, inputs=tuple(name for name in judge.inputs if name not in hidden), frozen_as=""
        )
        adjustments.append(
            _("Hidden from the judge, because they differ by version: {names}.", names=", ".join(hidden))
        )
    shared = {
        work.key: context_of(row[0][0], rubric)
        for row in rows
        if unlike(row, lambda work: context_of(work, rubric))
        for works in row
        for work in works
    }
    contexts = [[context_of(work, rubric) for work in works] for works in versions]
    if levelled := {name: contexts[0][0][name] for name in version_fields(contexts)}:
        shared |= {work.key: shared.get(work.key, {}) | levelled for works in versions for work in works}
    if shared:
        adjustments.append(_("Where a pair's context differs, both get that of the earlier version."))
    sources = [with_context(source, lambda work: shared.get(work.key, {})) for source in sources]
    return MatchedVersions([Assignment(source, judge, repeats) for source in sources], adjustments)


def can_retry(evaluation: Evaluation) -> bool:
    return evaluation.origin == "judged" and evaluation.results.coverage().errors > 0


def retry_of(evaluation: Evaluation, source: Source) -> Assignment:
    """Judging it again asks only for the verdicts that failed."""
    return Assignment(as_judged_in(source, evaluation), evaluation.judge, evaluation.repeats)


def with_context(source: Source, values_for: Callable[[Work], Mapping[str, str]]) -> Source:
    return with_works(
        source, lambda work: replace(work, corrections={**work.corrections, **values_for(work)})
    )


def with_works(source: Source, change: Callable[[Work], Work]) -> Source:
    """For one judging only: nothing is written on the originals."""

    def changed(contents: RunContents) -> RunContents:
        return replace(contents, works=list(map(change, contents.works)))

    return replace(source, contents=changed(source.contents), attached=list(map(changed, source.attached)))


def as_judged_in(source: Source, evaluation: Evaluation) -> Source:
    """With the context that an evaluation's judge was given, and no evidence or expectation found since."""

    def as_judged(work: Work) -> Work:
        if (copy := evaluation.results.by_key.get(work.key)) is None:
            return work
        had = {*work.as_requested().inputs, *copy.inputs}
        return replace(
            work,
            inputs={name: value for name, value in work.inputs.items() if name in had},
            corrections={**work.corrections, **context_of(copy, evaluation.rubric)},
        )

    return with_works(source, as_judged)


def estimates_for(store: Store, assignments: Sequence[Assignment]) -> list[tuple[Estimate, Provider]]:
    """One for each model."""
    batches: dict[str, Batch] = {}
    for each in assignments:
        provider = provider_for(each.judge, store)
        requests = dict(batches[provider.model].requests) if provider.model in batches else {}
        if not _reusable(store, _pinned(store, each)):
            requests |= Plan(each.judge, each.source.works, provider.identity, each.repeats).requests
        batches[provider.model] = Batch(provider, requests)
    return [(batch.estimate(), batch.provider) for batch in batches.values()]


def judge_all(store: Store, assignments: Sequence[Assignment], progress: Progress | None = None) -> list[str]:
    """Each version's evaluation. One that its judge has already made is used again."""
    progress, run_ids = progress or Progress(), []
    # All are pinned first, because an endpoint could be repointed half-way.
    for each in [_pinned(store, each) for each in assignments]:
        progress.batch, progress.saved = None, 0
        if done := _reusable(store, each):
            run_ids.append(done.run.id)
        else:
            made = evaluate(store, each.source, each.judge, repeats=each.repeats, progress=progress)
            progress.errors += made.errors
            run_ids.append(made.run_id)
    return run_ids


def retry_failed(store: Store, evaluations: Sequence[Evaluation], progress: Progress) -> list[str]:
    """The evaluations' ids, with a new one in place of each that had errors."""
    failed = {
        each.run.id: retry_of(each, open_source(store, each.run)) for each in evaluations if can_retry(each)
    }
    again = dict(zip(failed, judge_all(store, list(failed.values()), progress), strict=True))
    return [again.get(each.run.id, each.run.id) for each in evaluations]


def find_evaluation(
    store: Store, source: Source, judge: Judge, accept: Callable[[Evaluation], bool] = lambda _found: True
) -> Evaluation | None:
    """The newest evaluation of these works, seen the same way, by this judge."""

    def seen(works: Sequence[Work]) -> dict[str, object]:
        return {work.key: (work.text, seen_by(judge, work)) for work in works}

    wanted = seen(source.works)
    for run in list_runs(store, source.run.experiment_id):
        if run.kind != "evaluation" or run.incomplete or run.source_id != source.run.id:
            continue
        with suppress(SansoError):  # a newer Sanso's, or one whose traces were deleted
            if judge_of(run).is_same_as(judge):
                found = read_evaluation(store, run)
                if found.prompt_version == PROMPT_VERSION and wanted == seen(found.works) and accept(found):
                    return found
    return None


def _pinned(store: Store, assignment: Assignment) -> Assignment:
    """Tied to the model that answers now."""
    judge = assignment.judge
    return assignment._replace(judge=replace(judge, identity=provider_for(judge, store).identity))


def _reusable(store: Store, pinned: Assignment) -> Evaluation | None:
    """A whole evaluation by this judge. From one with errors, the good verdicts are taken back."""
    source, judge, repeats = pinned

    def whole(found: Evaluation) -> bool:
        if found.results.errors.empty and found.repeats == repeats:
            return True
        assert judge.identity is not None
        recover_replies(found, Plan(judge, source.works, judge.identity, found.repeats))
        return False

    return find_evaluation(store, source, judge, whole)

"""Putting the sample into a store, through the same code that writes any evaluation."""

import threading

from sanso.base import settings
from sanso.base.i18n import speaking
from sanso.domain.expectations import Expectation
from sanso.domain.runs import Notes, Run
from sanso.store import Store, registry
from sanso.store.evaluations import write_evaluation
from sanso.store.runs import (
    ensure_experiment,
    get_run,
    has_experiment,
    list_experiments,
    list_runs,
    set_notes,
)
from sanso.store.traces import read_works
from sanso.store.writer import write_works
from sanso.workflows.annotations import Annotations
from sanso.workflows.sample.content import LANGUAGES, Sample
from sanso.workflows.works import open_source

NAMES = {
    "en": ("Sample: first episodes", "Prompt v{version}", "Reference works", "recorded"),
    "ja": ("サンプル：第1話", "プロンプト v{version}", "参照作品", "記録済み"),
}
_lock = threading.Lock()


def install_once(store: Store) -> None:
    """Only ever into the embedded store, and not again after the user has deleted it there."""
    marker = settings.home() / "sample-installed"
    with _lock:
        if not store.is_embedded:
            return
        if marker.exists() and has_experiment(store, NAMES["en"][0]):
            return
        if settings.read_only() and _holds_other_runs(store):
            return
        for language in reversed(LANGUAGES):
            with speaking(language), settings.despite_read_only():
                _install(store, Sample(language))
        marker.touch(0o600)


def _holds_other_runs(store: Store) -> bool:
    return any(not run.is_sample for found in list_experiments(store) for run in list_runs(store, found))


def _install(store: Store, sample: Sample) -> None:
    experiment, run_name, references_name, recorded = NAMES[sample.language]
    experiment_id = ensure_experiment(store, experiment)
    # A start that was interrupted has left some of the runs.
    whole = {run.name: run for run in list_runs(store, experiment_id) if run.is_sample and not run.incomplete}
    notes, replies = Notes(sample=sample.language), sample.replies()
    references = whole.get(references_name) or write_works(
        store, experiment_id, references_name, sample.references, notes=notes
    )
    guarded = read_works(store, references).works
    annotations = Annotations(store, references, guarded)
    for work in guarded:
        annotations.expect(Expectation(work.key, "never", misjudgement=sample.guards[work.id]))
    for version, works in sample.versions.items():
        name, prompt = run_name.format(version=version), f"sample-episode-{sample.language}"
        if len(registry.list_versions(store, prompt)) < version:
            registry.save_version(store, prompt, sample.prompts[version - 1])
        run = whole.get(name) or write_works(
            store, experiment_id, name, works, [f"{prompt}@{version}"], notes
        )
        set_notes(store, run.id, {"references": [references.id]})
        source = open_source(store, get_run(store, run.id))
        saved: list[str] = []
        for edit in sample.evaluations(version):
            title, plan = f"{name} · {edit.name if edit else recorded}", sample.plan(edit, source.works)
            verdicts = (plan.verdicts_of(work, replies) for work in plan.works)
            evaluation: Run = whole.get(title) or write_evaluation(
                store,
                source.contents,
                plan.judge,
                plan.works,
                verdicts,
                origin="recorded",
                name=title,
                notes=notes,
            )
            saved += [evaluation.id] if edit is None or edit.replay else []
        set_notes(store, run.id, {"recorded_edit": saved})

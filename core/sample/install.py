"""Putting the sample into a store, through the same code that writes any evaluation."""

import threading

from .. import settings
from ..actions.ratings import Ledger
from ..actions.works import open_source
from ..expectations import Expectation
from ..i18n import speaking
from ..store import Store, registry
from ..store.evaluations import write_evaluation
from ..store.runs import (
    Run,
    ensure_experiment,
    get_run,
    has_experiment,
    list_runs,
    prompt_tags,
    set_note,
)
from ..store.traces import read_works
from ..store.writer import write_works
from .content import LANGUAGES, RECORDED_MODEL, Sample

NAMES = {
    "en": ("Sample: first episodes", "Prompt v{version}", "Reference works", "recorded"),
    "ja": ("サンプル：第1話", "プロンプト v{version}", "参照作品", "記録済み"),
}
_lock = threading.Lock()


def install_once(store: Store) -> None:
    """Only ever into the embedded store, and not again after the user has deleted it there."""
    marker = settings.home() / "sample-installed"
    with _lock:
        if not store.is_embedded or settings.read_only():
            return
        if marker.exists() and has_experiment(store, NAMES["en"][0]):
            return
        for language in reversed(LANGUAGES):
            with speaking(language):
                _install(store, Sample(language))
        marker.touch()


def _install(store: Store, sample: Sample) -> None:
    experiment, run_name, references_name, recorded = NAMES[sample.language]
    experiment_id = ensure_experiment(store, experiment)
    # A start that was interrupted has left some of the runs.
    whole = {run.name: run for run in list_runs(store, experiment_id) if run.is_sample and not run.incomplete}
    tags, replies = {"sanso.sample": sample.language}, sample.replies()
    references = whole.get(references_name) or write_works(
        store, experiment_id, references_name, sample.references, tags
    )
    guarded = read_works(store, references).works
    ledger = Ledger(store, references, guarded)
    for work in guarded:
        ledger.expect(Expectation(work.key, "never", misjudgement=sample.guards[work.id]))
    for version, works in sample.versions.items():
        name, prompt = run_name.format(version=version), f"sample-episode-{sample.language}"
        if len(registry.list_versions(store, prompt)) < version:
            registry.save_version(store, prompt, sample.prompts[version - 1])
        linked = tags | prompt_tags([f"{prompt}@{version}"])
        run = whole.get(name) or write_works(store, experiment_id, name, works, linked)
        set_note(store, run.id, "references", [references.id])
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
                answerer=RECORDED_MODEL,
                origin="recorded",
                name=title,
                tags=tags,
            )
            saved += [evaluation.id] if edit is None or edit.replay else []
        set_note(store, run.id, "recorded_edit", saved)

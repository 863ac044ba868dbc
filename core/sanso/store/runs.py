"""Experiments and runs."""

import json
import re
import threading
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from cachetools import TTLCache, cached
from mlflow.entities import RunTag
from mlflow.exceptions import MlflowException

from sanso.base import settings
from sanso.base.errors import SansoError
from sanso.base.formats import require_readable
from sanso.base.i18n import _
from sanso.domain.runs import Notes, Run
from sanso.store import private
from sanso.store.connection import NotFound, Store, pages, reads, writes
from sanso.store.notes import EVALUATION_TAGS, note_tags, read_notes
from sanso.store.records import reader

PROMPTS_TAG = "mlflow.linkedPrompts"


def prompts_in(tags: Mapping[str, str]) -> list[str]:
    """The linked prompt versions of a run or trace, as `NAME@VERSION`."""
    try:
        return [f"{link['name']}@{link['version']}" for link in json.loads(tags.get(PROMPTS_TAG, "[]"))]
    except (ValueError, LookupError, TypeError):
        return []


def prompt_tags(prompts: Sequence[str]) -> dict[str, str]:
    links = [dict(zip(("name", "version"), prompt.rsplit("@", 1), strict=True)) for prompt in prompts]
    return {PROMPTS_TAG: json.dumps(links)} if links else {}


@writes
def set_notes(store: Store, run_id: str, notes: Notes) -> None:
    tags = note_tags(notes)
    store.client.log_batch(run_id, tags=[RunTag(*tag) for tag in tags.items()], synchronous=True)


@reads
def list_experiments(store: Store) -> dict[str, str]:
    """Names by id, newest first, without the gateway's own call logs."""
    found = pages(store.client.search_experiments, order_by=["last_update_time DESC"])
    return {e.experiment_id: e.name for page in found for e in page if not e.name.startswith("gateway/")}


@reads
def has_experiment(store: Store, name: str) -> bool:
    """True for a deleted one too."""
    return store.client.get_experiment_by_name(name) is not None


@writes
def ensure_experiment(store: Store, name: str) -> str:
    if not name.strip():
        raise SansoError(_("The experiment needs a name."))
    experiment = store.client.get_experiment_by_name(name)
    if experiment is None:
        # MLflow would put the embedded store's artifacts under whatever folder Sanso was started in.
        location = (settings.home() / "artifacts").as_uri() if store.is_embedded else None
        try:
            return str(store.client.create_experiment(name, location))
        except MlflowException:
            # Another import may have created it meanwhile. Each database words that in its own way.
            if (experiment := store.client.get_experiment_by_name(name)) is None:
                raise
    if experiment.lifecycle_stage == "deleted":
        raise SansoError(_("The experiment {name} was deleted. Restore it, or use another name.", name=name))
    return str(experiment.experiment_id)


@reads
def list_runs(store: Store, experiment_id: str) -> list[Run]:
    """Newest first."""
    found = pages(store.client.search_runs, [experiment_id], order_by=["attributes.start_time DESC"])
    return [_from_mlflow(run) for page in found for run in page]


@reads
def list_reference_runs(store: Store, experiment_ids: list[str]) -> list[Run]:
    found = pages(store.client.search_runs, experiment_ids, "tags.`sanso.kind` = 'references'")
    return [run for page in found for run in map(_from_mlflow, page) if not run.incomplete]


@reads
def first_trace_prompts(store: Store, run: Run) -> list[str]:
    """For a run whose prompt version is linked to its traces only."""
    first = store.client.search_traces(
        locations=[run.experiment_id], run_id=run.id, max_results=1, include_spans=False
    )
    return prompts_in(first[0].info.tags) if first else []


@reads
def get_run(store: Store, id_or_url: str) -> Run:
    run_id = run_id_in(id_or_url)
    if run_id is None:
        raise NotFound(_("{text} is not a run id, or the URL of a run.", text=id_or_url))
    try:
        found = reads(lambda store: store.client.get_run(run_id))(store)
    except NotFound:
        raise NotFound(_("MLflow at {address} has no run {id}.", address=store.address, id=run_id)) from None
    run = _from_mlflow(found)
    if found.info.lifecycle_stage == "deleted":
        raise NotFound(_("The run {name} was deleted. Restore it in MLflow, or pick another.", name=run.name))
    require_readable(run.notes.get("format"), run.name)
    return run


def run_id_in(text: str) -> str | None:
    """The run id in an id, a `runs:/` URI or any MLflow URL of a run. Trace and model ids have a prefix."""
    match = re.search(r"(?<![\w-])[0-9a-f]{32}(?!\w)", text.lower())
    return match[0] if match else None


@reads
def count_traces(store: Store, run: Run) -> int:
    """As many as it has now. `Run.size` also counts those that have since been deleted."""
    filters = (f"attribute.run_id = '{run_id}'" for run_id in (run.id, "none"))
    count, in_no_run = private.count_traces(store, run.experiment_id, *filters)
    if not in_no_run:
        return count
    # Older servers ignore a run in this filter, and count the whole experiment.
    return _count_finished(store, run, in_no_run) if run.status == "FINISHED" else _count_listed(store, run)


def _count_listed(store: Store, run: Run) -> int:
    return sum(map(len, reader(store).in_run(run)))


@cached(TTLCache(256, ttl=60), key=lambda store, run, total: (store, run.id, total), lock=threading.Lock())
def _count_finished(store: Store, run: Run, _in_experiment: int) -> int:
    """Pages ask at each click, so it is listed again only when the experiment's total has changed."""
    return _count_listed(store, run)


def _from_mlflow(run: Any) -> Run:
    info = run.info
    started = datetime.fromtimestamp((info.start_time or 0) / 1000, UTC)
    notes, damaged = read_notes(run.data.tags)
    return Run(
        id=info.run_id,
        name=info.run_name or info.run_id,
        experiment_id=info.experiment_id,
        started=started,
        status=info.status,
        notes=notes,
        prompts=prompts_in(run.data.tags),
        is_evaluation=EVALUATION_TAGS.items() <= run.data.tags.items(),
        damaged=damaged,
    )

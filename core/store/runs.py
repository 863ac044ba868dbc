"""Experiments and runs, and what Sanso notes in a run's tags."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from mlflow.entities import RunTag

from .. import settings
from ..errors import SansoError
from ..formats import FORMAT, require_readable
from ..i18n import _
from .connection import NotFound, Store, pages, reads, writes

PROMPTS_TAG = "mlflow.linkedPrompts"
_PIECE = 4000  # MLflow silently cuts a longer tag


@dataclass(frozen=True)
class Run:
    id: str
    name: str
    experiment_id: str
    started: datetime
    status: str
    tags: Mapping[str, str]

    @property
    def kind(self) -> str:
        """`works`, `references` or `evaluation` for a run that Sanso made, else empty."""
        return self.tags.get("sanso.kind", "")

    @property
    def is_evaluation(self) -> bool:
        """Made by Sanso, or by `mlflow.genai.evaluate`."""
        return self.tags.get("mlflow.runType") == "genai_evaluate"

    @property
    def source_id(self) -> str:
        """The run that holds the original works: for one of Sanso's evaluations, the run that it judged."""
        return self.tags.get("sanso.source_run", self.id)

    @property
    def size(self) -> int:
        """How many works Sanso counted when it finished writing this run. 0 for any other run."""
        return int(self.tags.get("sanso.works", 0))

    @property
    def incomplete(self) -> bool:
        """Sanso began to write this run and has not counted it whole."""
        return bool(self.kind) and not self.size

    @property
    def is_sample(self) -> bool:
        return "sanso.sample" in self.tags

    @property
    def prompts(self) -> list[str]:
        return prompts_in(self.tags)

    def require_whole(self) -> None:
        if self.incomplete:
            raise SansoError(
                _(
                    "The run {name} is still being written, or was stopped. If so, start it again: "
                    "verdicts that were paid for are reused.",
                    name=self.name,
                )
            )

    def note(self, name: str) -> Any:
        """What `note_tags` stored under this name, or None."""
        text = self.tags.get(f"sanso.{name}")
        if text is None:
            return None
        if text.startswith("pieces:"):
            count = int(text.removeprefix("pieces:"))
            text = "".join(self.tags[f"sanso.{name}.{index:03}"] for index in range(count))
        return json.loads(text)


def note_tags(name: str, value: Any) -> dict[str, str]:
    """A value of any size as run tags. Unlike artifacts, tags can be read wherever the run can."""
    text = json.dumps(value, ensure_ascii=False)
    if len(text) <= _PIECE:
        return {f"sanso.{name}": text}
    pieces = [text[start : start + _PIECE] for start in range(0, len(text), _PIECE)]
    tags = {f"sanso.{name}.{index:03}": piece for index, piece in enumerate(pieces)}
    return tags | {f"sanso.{name}": f"pieces:{len(pieces)}"}


def prompts_in(tags: Mapping[str, str]) -> list[str]:
    """The linked prompt versions of a run or trace, as `NAME@VERSION`."""
    try:
        return [f"{link['name']}@{link['version']}" for link in json.loads(tags.get(PROMPTS_TAG, "[]"))]
    except (ValueError, LookupError, TypeError):
        return []


def prompt_tags(prompts: list[str]) -> dict[str, str]:
    links = [dict(zip(("name", "version"), prompt.rsplit("@", 1), strict=True)) for prompt in prompts]
    return {PROMPTS_TAG: json.dumps(links)} if links else {}


@writes
def set_note(store: Store, run_id: str, name: str, value: Any) -> None:
    tags = note_tags(name, value) | {"sanso.format": str(FORMAT)}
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
        return str(store.client.create_experiment(name, location))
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
    require_readable(run.tags.get("sanso.format"), run.name)
    return run


def run_id_in(text: str) -> str | None:
    """The run id in an id, a `runs:/` URI or any MLflow URL of a run. Trace and model ids have a prefix."""
    match = re.search(r"(?<![\w-])[0-9a-f]{32}(?!\w)", text.lower())
    return match[0] if match else None


@reads
def count_traces(store: Store, run: Run) -> int:
    if run.size:
        return run.size
    # No other call counts a run's linked traces as well as its own.
    in_run = f"attribute.run_id = '{run.id}'"
    return int(
        store.tracing.calculate_trace_filter_correlation([run.experiment_id], in_run, in_run).filter1_count
    )


def _from_mlflow(run: Any) -> Run:
    info = run.info
    started = datetime.fromtimestamp((info.start_time or 0) / 1000, UTC)
    return Run(
        info.run_id, info.run_name or info.run_id, info.experiment_id, started, info.status, run.data.tags
    )

"""Reading a run's traces as works."""

import json
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from mlflow.exceptions import MlflowException

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.runs import Run
from sanso.domain.works import Work, as_text
from sanso.store import shapes
from sanso.store.connection import Store, reads, writes
from sanso.store.records import Record, reader
from sanso.store.runs import prompts_in, set_notes

CORRECTIONS_TAG = "sanso.context"
_LONGEST_TAG = 4000


class Unusable(NamedTuple):
    """A trace that is not a work."""

    trace_id: str
    reason: Literal["failed", "unfinished", "unknown_shape"]
    preview: str


@dataclass(eq=False)
class RunContents:
    run: Run
    works: list[Work] = field(default_factory=list)
    unusable: list[Unusable] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)
    example: Any = None
    """One trace's request and response, to pick fields from. One of unknown shape, if there is any."""

    def require_known_shape(self) -> None:
        if not self.works and any(trace.reason == "unknown_shape" for trace in self.unusable):
            raise SansoError(
                _("Sanso cannot tell where the text is in these traces. Pick the fields on the Runs page.")
            )


def trace_infos(
    store: Store, run: Run, people_only: bool = False, first: int | None = None
) -> Iterator[list[Record]]:
    """As `Reader.in_run` gives them, without the traces of a scorer's own calls."""
    for page in reader(store).in_run(run, people_only, first):
        yield [info for info in page if "mlflow.trace.sourceScorer" not in info.tags]


def read_into(
    store: Store, contents: RunContents, progress: Progress | None = None, first: int | None = None
) -> Iterator[tuple[Work, Record]]:
    """Fill in `contents`, giving each work with its trace's info on the way."""
    run = contents.run
    prompts, picked, seen = dict.fromkeys(run.prompts), run.notes.get("fields"), set()
    for infos in trace_infos(store, run, first=first):
        recordings = _recordings(store, [info for info in infos if info.state == "OK"])
        for info in infos:
            if info.trace_id in seen:  # pages shift while a run is still being written
                continue
            seen.add(info.trace_id)
            recorded = recordings.get(info.trace_id)
            work = _work(info, recorded, picked) if recorded else None
            if work is None:
                reason: Any = (
                    "failed" if info.state == "ERROR" else "unknown_shape" if recorded else "unfinished"
                )
                contents.unusable.append(Unusable(info.trace_id, reason, info.request_preview[:200]))
                contents.example = recorded or contents.example
                continue
            contents.works.append(work)
            contents.example = contents.example or recorded
            prompts.update(dict.fromkeys(prompts_in(info.tags)))
            yield work, info
        if progress:
            progress.read = len(seen)
    contents.prompts = list(prompts)


@reads
def read_works(store: Store, run: Run, progress: Progress | None = None) -> RunContents:
    run.require_whole()
    contents = RunContents(run)
    for _work_and_info in read_into(store, contents, progress):
        pass
    return contents


@writes
def correct_context(store: Store, run_id: str, corrections: Mapping[str, Mapping[str, str]]) -> None:
    """Record a person's context values on original traces, by trace id. An empty value withdraws one."""
    try:
        for trace_id, values in corrections.items():
            stored = json.loads(store.tracing.get_trace_info(trace_id).tags.get(CORRECTIONS_TAG, "{}"))
            merged = {name: value.strip() for name, value in {**stored, **values}.items() if value.strip()}
            text = json.dumps(merged, ensure_ascii=False)
            if len(text) > _LONGEST_TAG:
                raise SansoError(
                    _("A work's context can have at most {limit:,} characters.", limit=_LONGEST_TAG)
                )
            store.tracing.set_trace_tag(trace_id, CORRECTIONS_TAG, text)
    finally:
        # Tells every dashboard that holds this run's works to read them again.
        set_notes(store, run_id, {"corrected": time.time_ns()})


def _recordings(store: Store, infos: list[Record]) -> dict[str, dict[str, Any]]:
    """Each trace's whole request and response. Only its root span has them uncut."""
    in_database = [i.trace_id for i in infos if i.tags.get("mlflow.trace.spansLocation") == "TRACKING_STORE"]
    in_files = {info.trace_id for info in infos}.difference(in_database)

    def from_file(trace_id: str) -> Any:
        try:
            spans = store.tracing.get_trace(trace_id).data.spans
        except MlflowException as error:
            if error.error_code not in ("NOT_FOUND", "RESOURCE_DOES_NOT_EXIST"):
                raise
            return None
        return next((span for span in spans if span.parent_id is None), None)

    with ThreadPoolExecutor(8) as pool:
        roots = dict(zip(in_files, pool.map(from_file, in_files), strict=True))
    roots |= reader(store).root_spans(in_database)
    return {key: {"inputs": root.inputs, "outputs": root.outputs} for key, root in roots.items() if root}


def _work(info: Record, recorded: dict[str, Any], picked: Mapping[str, Any] | None) -> Work | None:
    metadata = info.trace_metadata
    ours = "sanso.format" in metadata
    inputs = (
        dict(recorded["inputs"] or {}) if ours else shapes.inputs_of(recorded["inputs"], recorded["outputs"])
    )
    text = shapes.text_of(recorded["outputs"])
    if picked and (value := shapes.value_at(recorded, picked["text"])) is not None:
        text = as_text(value)
        if picked["inputs"]:
            inputs = {
                _field_name(path, picked["inputs"]): shapes.value_at(recorded, path)
                for path in picked["inputs"]
            }
    if text is None:
        return None
    original = metadata.get("sanso.original", info.trace_id)
    title = inputs.get("title") if isinstance(inputs.get("title"), str) else ""
    return Work(
        id=metadata.get("sanso.work_id", original),
        text=text,
        inputs=inputs,
        title=metadata.get("sanso.title") or (title or "")[:200],
        reference="sanso.reference" in metadata,
        trace_id=original,
        corrections=json.loads(info.tags.get(CORRECTIONS_TAG, "{}")),
    )


def _field_name(path: shapes.Path, picked: list[shapes.Path]) -> str:
    """Its own key if that is unambiguous, so that a nested context field is still recognised."""
    if isinstance(path[-1], str) and sum(other[-1] == path[-1] for other in picked) == 1:
        return path[-1]
    return ".".join(map(str, path)).removeprefix("inputs.")

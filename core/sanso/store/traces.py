"""Reading a run's traces as works."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.domain.runs import PickedFields, Run
from sanso.domain.works import HISTORY, TOOL_STEPS, Work
from sanso.store import private
from sanso.store.connection import Store, reads, writes
from sanso.store.datasets import Expectations
from sanso.store.feedback import expectations_on, feedback_on
from sanso.store.readings import KINDS_KEY, Cause, Reading, cause_text, read_copy, read_spans
from sanso.store.records import Record, reader
from sanso.store.runs import prompts_in, set_notes
from sanso.store.sessions import Sessions

CORRECTIONS_TAG = "sanso.context"
_LONGEST_TAG = 4000


class Unusable(NamedTuple):
    """A trace that is not a work."""

    trace_id: str
    reason: Cause
    preview: str

    @property
    def why(self) -> str:
        return cause_text(self.reason)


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
                _(
                    "Sanso cannot tell where the text is in these traces. Pick the fields on the Runs page, "
                    "or with `sanso fields`."
                )
            )

    @property
    def causes(self) -> str:
        """Why traces are left out, each cause with its count."""
        counts = Counter(trace.why for trace in self.unusable)
        return "; ".join(f"{why} ({count:,})" for why, count in counts.most_common())


def trace_infos(
    store: Store, run: Run, people_only: bool = False, first: int | None = None
) -> Iterator[list[Record]]:
    """As `Reader.in_run` gives them, without the traces of a scorer's own calls."""
    for page in reader(store).in_run(run, people_only, first):
        yield [info for info in page if not info.is_a_scorers]


def read_into(
    store: Store, contents: RunContents, progress: Progress | None = None, first: int | None = None
) -> Iterator[tuple[Work, Record]]:
    """Fill in `contents`, giving each work with its trace's info on the way."""
    run = contents.run
    prompts, picked, seen = dict.fromkeys(run.prompts), run.notes.get("fields"), set[str]()
    sessions, datasets = Sessions(store, run.experiment_id, picked), Expectations(store, run.experiment_id)
    for page in trace_infos(store, run, first=first):
        infos = [info for info in page if info.trace_id not in seen]  # pages shift while a run is written
        seen.update(info.trace_id for info in infos)
        readings = list(_readings(store, infos, picked, contents))
        sessions.learn(readings)
        for info, reading in readings:
            if reading.text is None:
                contents.unusable.append(Unusable(info.trace_id, reading.cause, info.request_preview[:200]))
                continue
            work = work_of(info, reading, sessions, datasets)
            contents.works.append(work)
            prompts.update(dict.fromkeys(prompts_in(info.tags)))
            yield work, info
        if progress:
            progress.read = len(seen)
    contents.prompts = list(prompts)


@reads
def read_works(
    store: Store, run: Run, progress: Progress | None = None, first: int | None = None
) -> RunContents:
    """With `first`, only so many traces are read."""
    run.require_whole()
    contents = RunContents(run)
    for _work_and_info in read_into(store, contents, progress, first):
        pass
    return contents


def work_of(info: Record, reading: Reading, sessions: Sessions, datasets: Expectations | None = None) -> Work:
    """With the earlier turns and the expectations, unless the request has fields of those names."""
    metadata, inputs, kinds = info.trace_metadata, dict(reading.inputs), dict(reading.kinds)
    if info.session and HISTORY not in inputs:
        kinds[HISTORY] = "evidence"
        if history := sessions.history(info, reading):
            inputs[HISTORY] = history
    asked = {
        name: value
        for name, value in reading.inputs.items()
        if name != TOOL_STEPS and kinds.get(name) != "evidence"
    }
    in_dataset = datasets.of(info.trace_id, asked) if datasets and not info.is_a_copy else {}
    for name, value in (in_dataset | expectations_on(info.assessments)).items():
        if name not in inputs and name not in kinds:
            inputs[name], kinds[name] = value, "expectation"
    original = metadata.get("sanso.original", info.trace_id)
    title = inputs.get("title") if isinstance(inputs.get("title"), str) else ""
    return Work(
        id=metadata.get("sanso.work_id", original),
        text=reading.text or "",
        inputs=inputs,
        title=metadata.get("sanso.title") or (title or "")[:200],
        reference="sanso.reference" in metadata,
        trace_id=original,
        corrections=json.loads(info.tags.get(CORRECTIONS_TAG, "{}")),
        kinds=kinds,
        feedback=feedback_on(info.assessments),
    )


@writes
def correct_context(store: Store, run_id: str, corrections: Mapping[str, Mapping[str, str | None]]) -> None:
    """Record a person's context values on original traces, by trace id. None withdraws one."""
    try:
        for trace_id, values in corrections.items():
            stored = json.loads(private.trace_info(store, trace_id).tags.get(CORRECTIONS_TAG, "{}"))
            merged = {
                name: value.strip() for name, value in {**stored, **values}.items() if value is not None
            }
            text = json.dumps(merged, ensure_ascii=False)
            if len(text) > _LONGEST_TAG:
                raise SansoError(
                    _("A work's context can have at most {limit:,} characters.", limit=_LONGEST_TAG)
                )
            private.set_trace_tag(store, trace_id, CORRECTIONS_TAG, text)
    finally:
        # Tells every dashboard that holds this run's works to read them again.
        set_notes(store, run_id, {"corrected": time.time_ns()})


def _readings(
    store: Store, infos: Sequence[Record], picked: PickedFields | None, contents: RunContents
) -> Iterator[tuple[Record, Reading]]:
    """In the order of `infos`. Of each trace only its reading is kept, as spans can be large."""
    # A failed turn was still asked, which later turns of its session need.
    wanted = {info.trace_id: info for info in infos if info.state == "OK" or info.session}
    readings = {}
    for trace_id, spans in reader(store).spans(list(wanted.values())):
        info = wanted[trace_id]
        if info.is_a_copy:
            readings[trace_id] = read_copy(spans, info.trace_metadata.get(KINDS_KEY))
            continue
        reading = read_spans(spans, picked)
        unknown = reading.text is None and reading.cause == "unknown_shape"
        if info.state == "OK" and (unknown or contents.example is None):
            contents.example = reading.recorded
        readings[trace_id] = reading._replace(recorded=None)
    for info in infos:
        reading = readings.get(info.trace_id, Reading(None, {}, {}))
        if info.state != "OK":
            reading = reading._replace(text=None, cause="failed" if info.state == "ERROR" else "unfinished")
        yield info, reading

"""A judge's criteria in the form that `mlflow.genai.evaluate` takes."""

import json
import threading
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from cachetools import TTLCache, cached

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.domain.verdicts import Verdict
from sanso.domain.works import InputKind, Work
from sanso.store import Store, shapes
from sanso.store.assessments import SOURCE_RUN, VALUES, to_assessment
from sanso.store.connection import reads
from sanso.store.readings import KINDS_KEY, read_copy, read_spans
from sanso.store.records.model import Record, spans_from
from sanso.store.replies import text_of
from sanso.store.sessions import Sessions
from sanso.store.traces import work_of


def make_scorer(
    store: Store, name: str, model: str | None, instructions: str, judge: Callable[[Work], Verdict]
) -> Any:
    """`model` is None for a code check. `instructions` go where MLflow's own judges keep theirs."""
    from mlflow.genai.scorers import scorer

    def score(inputs: Any = None, outputs: Any = None, expectations: Any = None, trace: Any = None) -> Any:
        verdict = judge(_work(store, inputs, outputs, expectations or {}, trace))
        if verdict.status == "skipped":
            return None
        feedback = to_assessment(verdict, "", model)
        metadata = {key: value for key, value in (feedback.metadata or {}).items() if key != SOURCE_RUN}
        if verdict.scale:  # a notebook's run holds no rubric
            metadata[VALUES] = json.dumps(verdict.scale.to_data(), ensure_ascii=False)
        feedback.metadata = metadata | ({"guideline": instructions} if instructions else {})
        return feedback

    return scorer(score, name=name, description=instructions or None)


@reads
def _work(store: Store, inputs: Any, outputs: Any, expectations: Mapping[str, Any], trace: Any) -> Work:
    """A row's own inputs and outputs, with the evidence of its trace."""
    traced = _traced(store, trace) if trace else Work("", "")
    text = text_of(outputs, inputs)
    if text is None and not traced.text:
        raise SansoError(_("Sanso cannot tell where the text is in this output. Return it as a string."))
    if trace and "sanso.format" in trace.info.trace_metadata:
        return traced
    given = shapes.inputs_of(inputs, outputs) or traced.as_requested().inputs
    found = {name: value for name, value in traced.inputs.items() if traced.kinds.get(name) == "evidence"}
    expected = {name: value for name, value in expectations.items() if name not in given}
    kinds: dict[str, InputKind] = {**traced.kinds, **dict.fromkeys(expected, "expectation")}
    return replace(
        traced, text=traced.text if text is None else text, inputs={**expected, **found, **given}, kinds=kinds
    )


# Each criterion's scorer is given the same trace.
@cached(TTLCache(64, 60), key=lambda _store, trace: trace.info.trace_id, condition=threading.Condition())
def _traced(store: Store, trace: Any) -> Work:
    info, spans = trace.info, spans_from([span.to_dict() for span in trace.data.spans])
    record = Record(info.trace_id, "OK", info.request_time, "", info.tags, info.trace_metadata, [])
    reading = read_copy(spans, info.trace_metadata.get(KINDS_KEY)) if record.is_a_copy else read_spans(spans)
    sessions = Sessions(store, info.experiment_id)
    sessions.learn([(record, reading)])
    return work_of(record, reading, sessions)

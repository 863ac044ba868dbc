"""Inputs that a model writes to be like a run's own, where those are too few for a verdict."""

import json
import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from sanso.base.errors import SansoError
from sanso.base.i18n import _
from sanso.base.progress import Progress
from sanso.base.text import storable
from sanso.domain.works import MODEL_WRITTEN, Work, as_text, clipped, default_inputs, input_fields
from sanso.judging.prompt import fenced, object_schema
from sanso.judging.reply import json_objects
from sanso.judging.review import MATERIAL
from sanso.llm.batch import Batch, Estimate
from sanso.llm.request import Failure, Question, Request, Subject, Unreadable, estimate_tokens
from sanso.store.generation import variables_of
from sanso.workflows.generation.baseline import Baseline
from sanso.workflows.generation.inputs import new_briefs
from sanso.workflows.models import Provider

Row: TypeAlias = dict[str, Any]

MOST = 200
_PER_CALL = 10
_SPARE_CALLS = 2
"""For a model that repeats itself, or writes fewer than it was asked for."""
_EXAMPLES = 8
_SYSTEM = f"You write test inputs for a prompt that generates texts. {MATERIAL}"
_TASK = """# Reply
Write {count} new inputs for this prompt. Each has the fields {fields}.
- Keep to the examples' language, purpose, length and level of detail, so that the same person could have \
written them. An input's fields must fit each other.
- Make them differ in substance from the examples, from those already written and from each other: not the \
same case with new names. Include a few that are hard to do well.
- Where a field takes one of a few fixed values, use one that the examples show.
- Every value is a string. Where the examples' string holds JSON, yours holds JSON of the same shape.
- Write only the inputs, never the text that the prompt asks for.
Reply with one JSON object whose key "inputs" holds the list."""


class InputDrafter:
    def __init__(self, baseline: Baseline) -> None:
        self._baseline, self._prompt = baseline, baseline.require_prompt()
        briefs = baseline.briefs
        given = [name for name in input_fields(briefs) if not any(b.is_evidence(name) for b in briefs)]
        asked = {*default_inputs(briefs), *variables_of(self._prompt.template)}
        varied = [name for name in given if len({as_text(b.inputs.get(name)) for b in briefs}) > 1]
        self.fields = [name for name in varied if name in asked] or [name for name in given if name in asked]
        """What the model writes."""
        if not self.fields:
            raise SansoError(_("These works have no inputs to take as examples."))
        shared = [name for name in given if name not in {*varied, *self.fields}]
        self._copied = {n: briefs[0].inputs[n] for n in shared if n in asked or n == "system_prompt"}
        self._structured = {
            name for name in self.fields if any(not isinstance(b.inputs.get(name, ""), str) for b in briefs)
        }
        self._examples = briefs[:: math.ceil(len(briefs) / _EXAMPLES)]

    def estimate(self, count: int) -> Estimate:
        calls, first = math.ceil(count / _PER_CALL), self._request(count, [], 0)
        each = estimate_tokens(self._listed(self._examples)) // len(self._examples)
        return Estimate(calls, 0, calls * (first.subject.tokens + first.question.tokens), count * each)

    def draft(
        self, provider: Provider, count: int, beside: Sequence[Mapping[str, Any]], progress: Progress
    ) -> list[Row]:
        """Up to `count` rows that are neither in the run nor in `beside`. Their ids say who wrote them."""
        if not 0 < count <= MOST:
            raise SansoError(_("From 1 to {most} inputs can be drafted at a time.", most=MOST))
        rows: list[Row] = []
        known = new_briefs(self._baseline, beside)
        cause = _("The model only repeated inputs that there already are.")
        for call in range(math.ceil(count / _PER_CALL) + _SPARE_CALLS):
            batch = Batch.of(provider, [self._request(count - len(rows), known, call)])
            (outcome,) = batch.run(progress).wait_for(batch.requests).values()
            if isinstance(outcome, Failure):
                cause = outcome.message
                break
            for fields in self._read(outcome.text):
                row = self._marked(fields, known)
                more = new_briefs(self._baseline, [*beside, *rows, row])
                if len(more) > len(known) and len(rows) < count:
                    rows, known = [*rows, row], more
            if len(rows) == count:
                break
        if not rows:
            raise SansoError(_("No input could be drafted: {cause}", cause=cause))
        return rows

    @staticmethod
    def summary(drafted: int, asked: int) -> str:
        return _("The model drafted {part:,} of {whole:,} inputs.", part=drafted, whole=asked)

    def edited(self, row: Row, name: str, text: str) -> Row:
        """With one field as a person typed it."""
        try:
            return row | {name: self._value(name, text)}
        except ValueError:
            raise SansoError(_("{name} must be JSON, as it is in the run's own inputs.", name=name)) from None

    def _marked(self, fields: Row, known: Sequence[Work]) -> Row:
        ids = (
            work.id.removeprefix(MODEL_WRITTEN)
            for work in (*self._baseline.briefs, *known)
            if work.is_drafted
        )
        number = 1 + max((int(id) for id in ids if id.isdecimal()), default=0)
        title = _("Model-written input {n}", n=number)
        return {"title": title} | self._copied | fields | {"work_id": f"{MODEL_WRITTEN}{number}"}

    def _request(self, count: int, written: Sequence[Work], call: int) -> Request:
        parts = {
            "The prompt": fenced("prompt", self._prompt.readable),
            "Examples of its inputs": fenced("examples", self._listed(self._examples)),
        }
        if written:
            gists = (" | ".join(clipped(as_text(w.inputs.get(n)), 60) for n in self.fields) for w in written)
            parts["Already written, in short"] = fenced("written", "\n".join(list(gists)[-MOST:]))
        subject = Subject(_SYSTEM, "".join(f"# {heading}\n{body}\n\n" for heading, body in parts.items()))
        task = _TASK.format(count=min(count, _PER_CALL), fields=json.dumps(self.fields, ensure_ascii=False))
        one = object_schema({name: {"type": "string"} for name in self.fields})
        schema = object_schema({"inputs": {"type": "array", "items": one}})
        return Request(subject, Question(task, schema, read=self._read), call)

    def _listed(self, works: Sequence[Work]) -> str:
        rows = ({name: self.text_of(work.inputs, name) for name in self.fields} for work in works)
        return "\n".join(map(partial(json.dumps, ensure_ascii=False), rows))

    def text_of(self, row: Mapping[str, Any], name: str) -> str:
        """A field as the model and a person read and write it."""
        value = row.get(name)
        return json.dumps(value, ensure_ascii=False) if name in self._structured else as_text(value)

    def _value(self, name: str, written: Any) -> Any:
        if name not in self._structured:
            return storable(as_text(written)).strip()
        return json.loads(written) if isinstance(written, str) else written

    def _read(self, reply: str) -> list[Row]:
        rows = []
        lists = [found["inputs"] for found in json_objects(reply) if isinstance(found.get("inputs"), list)]
        for item in lists[-1] if lists else []:
            with suppress(ValueError, LookupError, TypeError):  # one bad input does not spoil the others
                rows.append({name: self._value(name, item[name]) for name in self.fields})
        if not (rows := [row for row in rows if any(row.values())]):
            raise Unreadable(_("The reply holds no inputs."))
        return rows

"""What one trace says by itself: its text and inputs, or why it has none."""

import json
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from sanso.base.i18n import _
from sanso.domain.runs import PickedFields
from sanso.domain.works import RETRIEVED, TOOL_STEPS, InputKind
from sanso.store import evidence, picking, shapes
from sanso.store.messages import without_media
from sanso.store.records import Span
from sanso.store.replies import is_repr, text_of

Cause: TypeAlias = Literal["failed", "unfinished", "gone", "empty", "object", "tool", "unknown_shape"]
KINDS_KEY = "sanso.kinds"
"""Where a copy says which of its inputs are evidence, expectations or settings."""


class Reading(NamedTuple):
    text: str | None
    inputs: dict[str, Any]
    kinds: dict[str, InputKind]
    cause: Cause = "unknown_shape"
    """Why there is no text."""
    recorded: dict[str, Any] | None = None
    """The request and response, to pick fields from."""
    start: int = 0
    """In nanoseconds."""


def cause_text(cause: Cause) -> str:
    return {
        "failed": _("failed"),
        "unfinished": _("unfinished"),
        "gone": _("its span data is gone"),
        "empty": _("the root span is empty, and no other span holds a reply"),
        "object": _("it recorded an object, such as a stream, and not the reply"),
        "tool": _("it is the record of a tool or a search"),
        "unknown_shape": _("no text found"),
    }[cause]


def read_spans(spans: Sequence[Span], picked: PickedFields | None = None) -> Reading:
    """`spans` are in the order in which they began."""
    root = next((span for span in spans if not span.parent), None)
    if root is None:
        return Reading(None, {}, {}, "unfinished" if spans else "gone")
    reply = evidence.replying_span(root, spans)
    request = root if root.inputs not in (None, {}) else reply
    recorded = {"inputs": request.inputs, "outputs": reply.outputs}
    inputs = shapes.inputs_of(request.inputs, reply.outputs)
    by_pydantic_ai = request.name.startswith("Agent.") or (
        isinstance(reply.outputs, dict) and "_state" in reply.outputs
    )
    settings = shapes.settings_among(inputs, by_pydantic_ai)
    text = picking.picked_text(recorded, picked["text"], reply.streamed) if picked else None
    if text is not None and picked and picked["inputs"]:
        inputs = picking.picked_inputs(recorded, picked["inputs"])
        settings = picking.picked_settings(picked["inputs"], settings)
    if text is None and reply.type not in evidence.HELPERS:
        text = text_of(reply.outputs, request.inputs, reply.streamed)
    kinds: dict[str, InputKind] = dict.fromkeys(settings, "setting")
    if root.type not in evidence.HELPERS:
        steps = shapes.steps_in(reply.outputs) or evidence.tool_steps(spans, request)
        for name, found in (RETRIEVED, evidence.retrieved(spans)), (TOOL_STEPS, steps):
            if found and name not in inputs:
                inputs[name], kinds[name] = found, "evidence"
    return Reading(text, inputs, kinds, _cause(reply), recorded, root.start)


def read_copy(spans: Sequence[Span], kinds: str | None) -> Reading:
    """Of a trace that Sanso wrote. Its text is taken as it stands."""
    if not spans or not isinstance(spans[0].outputs, str):
        return Reading(None, {}, {}, "gone")
    return Reading(without_media(spans[0].outputs), dict(spans[0].inputs or {}), json.loads(kinds or "{}"))


def _cause(reply: Span) -> Cause:
    if reply.outputs is None:
        return "empty"
    if is_repr(reply.outputs):
        return "object"
    return "tool" if reply.type in evidence.HELPERS else "unknown_shape"

"""What a trace's spans tell beyond its root: where the reply is, and what was looked up and done for it."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from sanso.domain.works import as_text
from sanso.store.messages import (
    Turn,
    are_messages,
    content_of,
    decoded,
    is_message,
    parts_of,
    steps_and_reply,
    tool_call,
    turns_of,
    without_media,
)
from sanso.store.records import Span
from sanso.store.replies import is_repr, text_of

HELPERS = ("TOOL", "RETRIEVER", "RERANKER", "EMBEDDING", "MEMORY", "GUARDRAIL", "EVALUATOR")
"""The types of span whose output is never the reply."""
_MODELS = ("LLM", "CHAT_MODEL")
_WRITERS = ("AGENT", "CHAIN", "WORKFLOW", *_MODELS)
_ENDINGS = ("Tool.finish", "Tool.submit")  # how a DSPy agent hands in its reply
_DOCUMENT_TEXT = ("page_content", "text", "content", "document.content")
_DOCUMENT_SOURCE = ("doc_uri", "source", "title", "file_name")


def replying_span(root: Span, spans: Sequence[Span]) -> Span:
    """The root, unless it recorded nothing or only an object, and a span inside it holds the reply."""
    if not _is_empty(root):
        return root
    steps = [span for span in _outside(spans, HELPERS) if span is not root and span.type not in HELPERS]
    writers = [
        span for span in steps if span.type in _MODELS or (span.type in _WRITERS and not _is_empty(span))
    ]
    if not writers:
        answered = [span for span in steps if span.parent == root.id and text_of(span.outputs) is not None]
        return answered[0] if len(answered) == 1 else root
    last = max(writers, key=lambda span: (span.end, -span.start))
    # A call that came before a search, or before a stream was handed on, only prepared the reply.
    if any(span.type == "RETRIEVER" and span.start > last.end for span in spans):
        return root
    return root if is_repr(root.outputs) and root.type != "AGENT" and last.end < root.end else last


def retrieved(spans: Sequence[Span]) -> str:
    """Every document once. Empty if nothing was searched."""
    searches = [span for span in _outside(spans, ["RETRIEVER"]) if span.type == "RETRIEVER"]
    found = dict.fromkeys(document for span in searches for document in _documents(decoded(span.outputs)))
    texts = (f"[{number}] {source}".rstrip() + f"\n{text}" for number, (source, text) in enumerate(found, 1))
    return "\n\n".join(texts) or ("(no document was found)" if searches else "")


def tool_steps(spans: Sequence[Span], request: Span) -> list[Turn]:
    """From the spans of tools, or else from what the last model call was told. `request` shows its own."""
    outer = list(_outside(spans, ["TOOL"]))
    if tools := [span for span in outer if span.type == "TOOL" and span.name not in _ENDINGS]:
        return [turn for span in tools for turn in _call_and_result(span)]
    calls = [span for span in outer if span.type in _MODELS and span is not request]
    told = _conversation(calls[-1].inputs) if calls else []
    steps = steps_and_reply([_spoken_by_tool(message) for message in told])[0]
    shown = [turn["content"] for turn in turns_of(_conversation(request.inputs))] if steps else []
    return [] if all(turn["content"] in shown for turn in steps) else steps


def _is_empty(span: Span) -> bool:
    return span.outputs in (None, {}, []) or is_repr(span.outputs)


def _outside(spans: Sequence[Span], types: Collection[str]) -> Iterator[Span]:
    """Those that are not within a span of these types."""
    by_id = {span.id: span for span in spans}
    for span in spans:
        parent, depth = by_id.get(span.parent), 0
        while parent and parent.type not in types and depth < len(spans):  # a broken trace can hold a cycle
            parent, depth = by_id.get(parent.parent), depth + 1
        if parent is None:
            yield span


def _documents(found: Any) -> Iterator[tuple[str, str]]:
    """Each one's source and text."""
    match found:
        case None | "":
            return
        case list():
            for each in found:
                yield from _documents(each)
        case {"node": each} | {"documents": list(each)} | {"passages": list(each)}:
            yield from _documents(each)
        case dict() if text := next((found[key] for key in _DOCUMENT_TEXT if found.get(key)), None):
            metadata = found.get("metadata")
            about = found | (metadata if isinstance(metadata, dict) else {})
            source = next((about[key] for key in _DOCUMENT_SOURCE if about.get(key)), "")
            yield as_text(source), without_media(as_text(text))
        case _:
            yield "", without_media(as_text(found))


def _call_and_result(span: Span) -> Iterator[Turn]:
    name, arguments, result = (
        span.name.removeprefix("execute_tool ").removeprefix("Tool."),
        span.inputs,
        span.outputs,
    )
    if isinstance(arguments, dict):
        arguments = {key: value for key, value in arguments.items() if not is_repr(value)}
    match result:
        case {"tool_name": name, "raw_output": result}:  # LlamaIndex
            arguments = arguments.get("kwargs", arguments) if isinstance(arguments, dict) else arguments
        case dict() if is_message(result):
            result = content_of(result)
    yield {"role": "assistant", "content": tool_call({"name": name, "arguments": arguments})}
    said = without_media(as_text(result)) or "(no result)"
    yield {"role": "tool", "content": said if span.error is None else f"(the tool failed: {span.error})"}


def _conversation(request: Any) -> list[Any]:
    match decoded(request):
        case {"messages": found} | {"contents": found} | {"input": found} | [found] | found if are_messages(
            found
        ):
            return list(found)
    return []


def _spoken_by_tool(message: Any) -> Any:
    """Anthropic has the user hand over a tool's result."""
    match message:
        case {"role": "user", "content": [{"type": "tool_result"}, *_] as parts}:
            return {"role": "tool", "content": parts_of(parts)}
    return message

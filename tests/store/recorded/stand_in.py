"""Each provider's wire format on loopback. It thinks, calls a tool if it has one, and then answers."""

import json
import re
import struct
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

THOUGHT, PIECES = "Let me see.", ["The ferry ", "leaves at nine."]
ANSWER, RESULT, ARGUMENTS = "".join(PIECES), "Pier 4, 09:00", {"route": "north"}


def start():
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        raw = self.rfile.read(int(self.headers["content-length"])).decode()
        body, calls = json.loads(raw), "timetable" in raw and RESULT not in raw
        speakers = {"chat/": chat, "/responses": responses, "/messages": anthropic, "enerateContent": gemini}
        speak = next((speak for part, speak in speakers.items() if part in self.path), bedrock)
        said = speak(body, calls, body.get("stream") or "stream" in self.path, self.path)
        kind, data = "application/json", said
        if isinstance(said, list):
            names = (f"event: {event['type']}\n" if "type" in event else "" for event in said)
            events = (f"{name}data: {json.dumps(event)}\n\n" for name, event in zip(names, said, strict=True))
            kind, data = "text/event-stream", "".join(events).encode()
        elif isinstance(said, dict):
            data = json.dumps(said).encode()
        self.send_response(200)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_arguments):
        pass


def for_dspy(body, calls):
    """The fields that DSPy asks for. Empty for anyone else."""
    tool = (
        {"name": "timetable", "args": ARGUMENTS} if calls else {"name": "submit", "args": {"answer": ANSWER}}
    )
    said = {"answer": ANSWER, "tool_calls": json.dumps({"tool_calls": [tool]})}
    names = dict.fromkeys(re.findall(r"<(\w+)>\\n[{<]", str(body)) if "Output format" in str(body) else ())
    return "\n".join(f"<{name}>\n{said.get(name, THOUGHT)}\n</{name}>" for name in names)


def chat(_body, calls, stream, _path):
    head, message = {"id": "c", "created": 0, "model": "writer-1"}, {"role": "assistant", "content": ANSWER}
    if calls:
        function = {"name": "timetable", "arguments": json.dumps(ARGUMENTS)}
        message |= {
            "content": None,
            "tool_calls": [{"index": 0, "id": "c1", "type": "function", "function": function}],
        }
    reason = "tool_calls" if "tool_calls" in message else "stop"
    if not stream:
        choices = [{"index": 0, "finish_reason": reason, "message": message}]
        usage = {"prompt_tokens": 9, "completion_tokens": 9, "total_tokens": 18}
        return head | {"object": "chat.completion", "choices": choices, "usage": usage}
    deltas = [message] if calls else [{"role": "assistant", "content": PIECES[0]}, {"content": PIECES[1]}]
    choices = [*({"delta": delta} for delta in deltas), {"delta": {}, "finish_reason": reason}]
    return [head | {"object": "chat.completion.chunk", "choices": [{"index": 0} | c]} for c in choices]


def responses(body, calls, stream, _path):
    text = {"type": "output_text", "text": for_dspy(body, calls) or ANSWER, "annotations": []}
    item = {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": [text]}
    if calls and not for_dspy(body, calls):
        item = {
            "type": "function_call",
            "call_id": "c1",
            "name": "timetable",
            "arguments": json.dumps(ARGUMENTS),
        }
    thought = {"type": "reasoning", "id": "t", "summary": [{"type": "summary_text", "text": THOUGHT}]}
    whole = {"id": "r", "object": "response", "created_at": 0, "model": "writer-1", "output": [thought, item]}
    whole |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": [], "status": "completed"}
    if not stream:
        return whole
    place = {"output_index": 0, "content_index": 0, "item_id": "m"}
    return [
        {"type": "response.created", "response": whole | {"output": []}},
        {"type": "response.output_item.added", "output_index": 0, "item": item | {"content": []}},
        {"type": "response.content_part.added", "part": text | {"text": ""}} | place,
        *({"type": "response.output_text.delta", "delta": piece, "logprobs": []} | place for piece in PIECES),
        {"type": "response.output_item.done", "output_index": 0, "item": item},
        {"type": "response.completed", "response": whole},
    ]


def anthropic(_body, _calls, stream, _path):
    thought = {"type": "thinking", "thinking": THOUGHT, "signature": "s"}
    whole = {
        "id": "m",
        "type": "message",
        "role": "assistant",
        "model": "writer-1",
        "stop_reason": "end_turn",
    }
    whole |= {
        "content": [thought, {"type": "text", "text": ANSWER}],
        "usage": {"input_tokens": 9, "output_tokens": 9},
    }
    if not stream:
        return whole
    start, delta = {"type": "content_block_start"}, {"type": "content_block_delta"}
    return [
        {"type": "message_start", "message": whole | {"content": []}},
        start | {"index": 0, "content_block": thought | {"thinking": ""}},
        delta | {"index": 0, "delta": {"type": "thinking_delta", "thinking": THOUGHT}},
        {"type": "content_block_stop", "index": 0},
        start | {"index": 1, "content_block": {"type": "text", "text": ""}},
        *(delta | {"index": 1, "delta": {"type": "text_delta", "text": piece}} for piece in PIECES),
        {"type": "content_block_stop", "index": 1},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 9}},
        {"type": "message_stop"},
    ]


def gemini(_body, calls, stream, _path):
    def holding(*parts):
        return {"candidates": [{"content": {"role": "model", "parts": parts}}], "modelVersion": "writer-1"}

    thought = {"text": THOUGHT, "thought": True}
    if stream:
        return [holding(thought), *(holding({"text": piece}) for piece in PIECES)]
    return holding(
        thought, {"functionCall": {"name": "timetable", "args": ARGUMENTS}} if calls else {"text": ANSWER}
    )


def bedrock(body, calls, stream, path):
    if path.endswith("/invoke"):
        return anthropic(body, calls, False, path)
    end = {"usage": {"inputTokens": 9, "outputTokens": 9, "totalTokens": 18}, "metrics": {"latencyMs": 1}}
    if not stream:
        content = [{"reasoningContent": {"reasoningText": {"text": THOUGHT}}}, {"text": ANSWER}]
        return {
            "output": {"message": {"role": "assistant", "content": content}},
            "stopReason": "end_turn",
        } | end
    events = [
        ("messageStart", {"role": "assistant"}),
        ("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"reasoningContent": {"text": THOUGHT}}}),
        ("contentBlockStop", {"contentBlockIndex": 0}),
        *(("contentBlockDelta", {"contentBlockIndex": 1, "delta": {"text": piece}}) for piece in PIECES),
        ("contentBlockStop", {"contentBlockIndex": 1}),
        ("messageStop", {"stopReason": "end_turn"}),
        ("metadata", end),
    ]
    return b"".join(aws_frame(name, json.dumps(payload).encode()) for name, payload in events)


def aws_frame(name, payload):
    pairs = {":event-type": name, ":message-type": "event", ":content-type": "application/json"}
    headers = b"".join(
        bytes([len(key)]) + key.encode() + struct.pack(">BH", 7, len(value)) + value.encode()
        for key, value in pairs.items()
    )
    frame = struct.pack(">II", 16 + len(headers) + len(payload), len(headers))
    frame += struct.pack(">I", zlib.crc32(frame)) + headers + payload
    return frame + struct.pack(">I", zlib.crc32(frame))

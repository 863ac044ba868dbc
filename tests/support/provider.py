"""A scripted OpenAI-compatible server on loopback, for tests and benchmarks."""

import asyncio
import hashlib
import inspect
import json
import re
import threading
import uuid

from aiohttp import web


def completion(content, finish_reason="stop", **message):
    choice = {
        "index": 0,
        "finish_reason": finish_reason,
        "message": {"role": "assistant", "content": content, **message},
    }
    usage = {"prompt_tokens": 100, "completion_tokens": 20, "total_tokens": 120}
    return {
        "id": "c",
        "object": "chat.completion",
        "created": 0,
        "model": "scripted",
        "choices": [choice],
        "usage": usage,
    }


def refusal(status, message, code=None, headers=None):
    return web.json_response({"error": {"message": message, "code": code}}, status=status, headers=headers)


async def hang(call):
    """Until the caller gives up."""
    while not call.transport.is_closing():
        await asyncio.sleep(0.05)


def text_of(content):
    return "".join(part.get("text", "") for part in content) if isinstance(content, list) else str(content)


class Call:
    """One received request."""

    def __init__(self, body, request):
        self.body, self.headers, self.transport = body, dict(request.headers), request.transport
        self.prompt = "\n\n".join(text_of(message.get("content")) for message in body.get("messages", []))
        criterion = re.findall(r"^# (?:Criterion|評価項目): (.*)$", self.prompt, re.MULTILINE)
        text = re.search(r"<(text-\w+)>\n(.*)\n</\1>", self.prompt, re.DOTALL)
        self.criterion, self.text = criterion[-1] if criterion else None, text[2] if text else ""
        self.yes_no = '"score": "yes"' in self.prompt or '"yes"、' in self.prompt
        self.drafts_inputs = "new inputs for this prompt" in self.prompt

    def drafts(self):
        """Ten inputs with the fields that were asked for."""
        fields = json.loads(re.search(r"Each has the fields (\[.*\])", self.prompt)[1])
        return json.dumps({"inputs": [{f: f"{f} {uuid.uuid4().hex[:6]}" for f in fields} for _ in range(10)]})

    def answer(self, score=None, **fields):
        """A good reply. `ALWAYS 5` or `ALWAYS no` in the prompt sets the score."""
        if score is None:
            forced = re.findall(r"ALWAYS (\w+)", self.prompt)
            score = "yes" if self.yes_no else expected_score(self.text, self.criterion)
            score = next(
                (int(f) if f.isdigit() else f for f in forced[::-1] if f.isdigit() != self.yes_no), score
            )
        reply = {
            "evidence": [self.text[:20]],
            "rationale": f"{self.criterion} is {score} here.",
            "score": score,
        }
        return json.dumps(reply | fields, ensure_ascii=False)


def expected_score(text, criterion):
    return 2 + hashlib.sha256(f"{text} {criterion}".encode()).digest()[0] % 3


class ScriptedProvider:
    """`script(call)` gives a reply's text, a body as a dict, a response, or None for a good reply."""

    def __init__(self):
        self.reset()
        self._loop = asyncio.new_event_loop()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self.url = asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()

    def reset(self):
        self.calls, self.script, self.delay = [], lambda call: None, 0
        self.capacity, self.in_flight, self.most_in_flight, self.refused = None, 0, 0, 0

    def take(self):
        """The calls since the last take."""
        calls, self.calls = self.calls, []
        return calls

    def close(self):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _start(self):
        app = web.Application(client_max_size=2**26)
        app.router.add_post("/v1/{path:.*}", self._handle)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        return f"http://127.0.0.1:{self._runner.addresses[0][1]}/v1"

    async def _handle(self, request):
        call = Call(await request.json(), request)
        if self.capacity and self.in_flight >= self.capacity:
            self.refused += 1
            return refusal(429, "Rate limit reached")
        self.calls.append(call)
        self.in_flight += 1
        self.most_in_flight = max(self.most_in_flight, self.in_flight)
        try:
            await asyncio.sleep(self.delay)
            reply = self.script(call)
            reply = await reply if inspect.isawaitable(reply) else reply
        finally:
            self.in_flight = max(0, self.in_flight - 1)
        if isinstance(reply, web.StreamResponse):
            return reply
        if reply is None:
            reply = call.answer() if call.criterion else call.drafts() if call.drafts_inputs else "OK"
        return web.json_response(completion(reply) if isinstance(reply, str) else reply)

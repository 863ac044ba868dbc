"""The scripted provider in a process of its own, so that its CPU time is not charged to anyone."""

import asyncio
import json
import math
import signal
import sys
import time
import urllib.request

from aiohttp import web

from tests.support.billing import MarkedCache
from tests.support.provider import Call, ScriptedProvider, refusal

from .prose import quotes, rationale

DELAY = 2
MARKS = {"Claude": "cache_control", "GPT-5.6": "prompt_cache_breakpoint"}
PEER_REPLIES = {
    "promptfoo": lambda call: {"reason": rationale(), "pass": True, "score": 0.6},
    "mlflow": lambda call: {"rationale": rationale(), "result": "yes" if "yes or no" in call.prompt else 3},
}


class Provider(ScriptedProvider):
    """POST /v1/control gives the counts so far, and with settings in its body starts afresh."""

    def reset(self, delay=DELAY, capacity=None, peer=None, billing=False, allowance=None, serial=False):
        """`allowance` is a unit, how many of it are allowed, and in how many seconds."""
        super().reset()
        self.delay, self.capacity, self.script = delay, capacity, self._reply
        self.peer, self.allowance, self.slot = peer, allowance, asyncio.Lock() if serial else None
        self.caches = {vendor: MarkedCache(field) for vendor, field in MARKS.items()} if billing else {}
        self.answered, self.timed_out, self.first_call, self.used = 0, 0, None, {}

    def _reply(self, call):
        self.answered += 1
        self.calls.clear()
        if self.peer:
            return json.dumps(PEER_REPLIES[self.peer](call))
        if not call.criterion:
            return rationale()  # as good as any other text, for a call that generates a work
        return call.answer(evidence=quotes(call.text), rationale=rationale())

    async def _handle(self, request):
        if request.path.endswith("/control"):
            counts = self._counts()
            if settings := await request.json():
                self.reset(**settings)
            return web.json_response(counts)
        self.first_call = self.first_call or time.time()
        if self.allowance:
            return await self._within_allowance(request)
        if self.slot:
            return await self._in_turn(request)
        body = await request.json()
        written = [(cache, cache.bill(body)) for cache in self.caches.values()]
        response = await super()._handle(request)
        for cache, prefixes in written:
            cache.keep(prefixes)
        if response.status == 429:
            response.headers["Retry-After"] = "1"  # without it, promptfoo waits a minute
        return response

    def _counts(self):
        names = "answered", "refused", "timed_out", "most_in_flight", "first_call"
        return {name: getattr(self, name) for name in names} | {
            "used": [self.used.get(minute, 0) for minute in range(3)],
            "billed": {vendor: cache.billed for vendor, cache in self.caches.items()},
            "uncached": max((cache.uncached for cache in self.caches.values()), default=0),
        }

    async def _within_allowance(self, request):
        """With OpenAI's headers and wording."""
        unit, allowed, seconds = self.allowance
        cost = 1 if unit == "calls" else len(Call(await request.json(), request).prompt) // 4
        minute, into = divmod(time.time() - self.first_call, seconds)
        kind, used = "requests" if unit == "calls" else "tokens", self.used.get(minute, 0)
        self.used[minute] = used + cost if used + cost <= allowed else used
        headers = {
            f"x-ratelimit-limit-{kind}": str(allowed),
            f"x-ratelimit-remaining-{kind}": str(allowed - self.used[minute]),
            f"x-ratelimit-reset-{kind}": f"{seconds - into:.1f}s",
        }
        if used + cost > allowed:
            self.refused += 1
            headers["Retry-After"] = str(math.ceil(seconds - into))
            return refusal(429, f"Rate limit reached on {kind} per min.", "rate_limit_exceeded", headers)
        response = await super()._handle(request)
        response.headers.update(headers)
        return response

    async def _in_turn(self, request):
        """Like Ollama, it skips a call whose caller has given up."""
        await request.json()
        transport = request.transport
        async with self.slot:
            response = web.Response() if transport.is_closing() else await super()._handle(request)
        self.timed_out += transport.is_closing()
        return response


class Model:
    """The benchmark's handle on that process."""

    def __init__(self, url):
        self.url = url

    def reset(self, delay=DELAY, **settings):
        self.counts(delay=delay, **settings)

    def counts(self, **settings):
        request = urllib.request.Request(f"{self.url}/control", json.dumps(settings).encode())
        with urllib.request.urlopen(request, timeout=30) as response:
            return json.load(response)


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    print(Provider().url, flush=True)
    sys.stdin.read()  # until the benchmark ends

"""The scripted provider in a process of its own, so that its CPU time is not charged to anyone."""

import bisect
import json
import os
import signal
import sys
import time
import urllib.request
from collections import defaultdict

from aiohttp import web

from tests.support.provider import ScriptedProvider

from .prose import quotes, rationale

DELAY = 2
SHORTEST_PREFIX = 1024
PEER_REPLIES = {
    "promptfoo": lambda call: {"reason": rationale(), "pass": True, "score": 0.6},
    "mlflow": lambda call: {"rationale": rationale(), "result": "yes" if "yes or no" in call.prompt else 3},
}


class PrefixCache:
    def __init__(self):
        self._finished = defaultdict(list)

    def missing(self, schema, prompt):
        """The characters outside the cache. In a sorted list, the longest match is a neighbour."""
        known = self._finished[schema]
        at = bisect.bisect(known, prompt)
        neighbours = known[max(at - 1, 0) : at + 1]
        lengths = (len(os.path.commonprefix([prompt, other])) for other in neighbours)  # noqa: RUF071
        shared = max(lengths, default=0)
        return len(prompt) - (shared if shared >= SHORTEST_PREFIX else 0)

    def add(self, schema, prompt):
        bisect.insort(self._finished[schema], prompt)


class Provider(ScriptedProvider):
    """POST /v1/control gives the counts so far, and with settings in its body starts afresh."""

    def reset(self, delay=DELAY, capacity=None, peer=None, prefixes=False):
        super().reset()
        self.delay, self.capacity, self.script = delay, capacity, self._reply
        self.peer, self.prefixes = peer, prefixes
        self.answered, self.first_call, self.uncached, self.least_uncached = 0, None, 0, 0
        # The second is what a client would meet that sent the same prompts one at a time.
        self.cache, self.ideal_cache = PrefixCache(), PrefixCache()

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
            names = "answered", "refused", "most_in_flight", "first_call", "uncached", "least_uncached"
            counts = {name: getattr(self, name) for name in names}
            if settings := await request.json():
                self.reset(**settings)
            return web.json_response(counts)
        self.first_call = self.first_call or time.time()
        response = await (self._with_prefixes if self.prefixes else super()._handle)(request)
        if response.status == 429:
            response.headers["Retry-After"] = "1"  # without it, promptfoo waits a minute
        return response

    async def _with_prefixes(self, request):
        body = await request.json()
        sent = json.dumps(body.get("response_format")), "\n\n".join(m["content"] for m in body["messages"])
        self.uncached += self.cache.missing(*sent)
        self.least_uncached += self.ideal_cache.missing(*sent)
        self.ideal_cache.add(*sent)
        response = await super()._handle(request)
        self.cache.add(*sent)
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

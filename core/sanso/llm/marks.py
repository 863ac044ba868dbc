"""Which calls to mark, for a provider that caches a prompt only up to a mark.

Writing to such a cache costs more than plain input, and reading far less. So a work is marked only if
another call will read it, and that call waits until it has been written.
"""

import asyncio
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from sanso.llm.request import Request

_SHORTEST = 850
"""Providers cache from 1,024 tokens. A mark on less costs nothing, and the estimate may be low."""
_KEPT_SECONDS = 280.0
_Prefix = tuple[str, int]


class Marks:
    """For one batch."""

    def __init__(self, requests: Iterable[Request]) -> None:
        self._unsettled = Counter(
            _prefix(request)
            for request in requests
            if request.question.text and request.subject.tokens >= _SHORTEST
        )
        self._writing: dict[_Prefix, asyncio.Event] = {}
        self._kept_until: dict[_Prefix, float] = {}

    def is_ready(self, request: Request) -> bool:
        return _prefix(request) not in self._writing

    async def wait_until_ready(self, request: Request) -> None:
        while not self.is_ready(request):
            await self._writing[_prefix(request)].wait()

    @contextmanager
    def sending(self, request: Request) -> Iterator[Request]:
        """Gives the request to send. If the block raises, its prefix counts as unwritten."""
        prefix, sent = _prefix(request), time.monotonic()
        is_cached = sent < self._kept_until.get(prefix, 0)
        if not is_cached and self._unsettled[prefix] < 2:
            yield request
            return
        if not is_cached:
            self._writing[prefix] = asyncio.Event()
        try:
            yield request._replace(marked=True)
            self._kept_until[prefix] = sent + _KEPT_SECONDS
        finally:
            if not is_cached:
                self._writing.pop(prefix).set()

    def settled(self, request: Request) -> None:
        if (prefix := _prefix(request)) in self._unsettled:
            self._unsettled[prefix] -= 1


def _prefix(request: Request) -> _Prefix:
    """The reply's schema goes before the prompt, so each schema has a prefix of its own."""
    return request.subject.digest, id(request.question.schema)

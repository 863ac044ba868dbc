"""Finding out whether a server cuts long prompts without saying so, as Ollama does.

Such a server reports the same number of tokens for every prompt that it cuts. So the job's longest prompt
is sent once more with filler added, and a reply that reports as many tokens as that one is suspect.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace

from sanso.llm.request import Request

_SMALLEST_WINDOW = 2000
_FEWEST_KEPT = _SMALLEST_WINDOW // 2
"""Some servers cut a prompt to half of their window."""
_FILLER_SHARE = 0.08
Measure = Callable[[Request], Awaitable[float]]
"""Gives the prompt's tokens as the server counts them, or infinity if it refuses the prompt."""


class _Lengthened(Request):
    """Its question is filler, which ends the last of the `original` request's messages."""

    original: Request

    @property
    def tokens(self) -> int:
        return self.original.tokens + self.question.tokens

    @property
    def messages(self) -> list[dict[str, str]]:
        *earlier, last = self.original.messages
        if not isinstance(last["content"], str):
            return [*earlier, last, {"role": "user", "content": self.question.text}]
        return [*earlier, last | {"content": last["content"] + self.question.text}]


class Window:
    """What has been measured of one model."""

    def __init__(self) -> None:
        self.cut_to: float | None = None
        self._longest: Request | None = None
        self._its_count = 0.0
        self._most_read = 0
        self._lock = asyncio.Lock()

    async def was_cut(
        self, request: Request, count: int, longest: Callable[[], Request], measure: Measure
    ) -> bool:
        """`count` is the prompt's tokens as the server reported them."""
        if not _could_be_cut(request, count):
            return False
        async with self._lock:
            self._most_read = max(self._most_read, count)
            if self.cut_to is None:
                await self._cover(request, count, longest, measure)
            elif count == self.cut_to < self._most_read and request.tokens < 1.3 * count:
                # A server that cuts to half its window also reads whole prompts of just that length.
                return await measure(_lengthened(request)) == count
            return count == self.cut_to

    async def _cover(
        self, request: Request, count: int, longest: Callable[[], Request], measure: Measure
    ) -> None:
        """Measure until a prompt is known to have more tokens than `count`, or the cut is found."""

        async def lengthen(shorter: Request, its_count: float) -> None:
            longer = _lengthened(shorter)
            self._its_count = await measure(longer)
            if self._longest is None or longer.tokens > self._longest.tokens:
                self._longest = longer
            if self._its_count <= its_count:
                self.cut_to = self._its_count

        if self._longest is None or request.tokens > self._longest.tokens:
            await lengthen(longest(), 0)
        assert self._longest is not None
        if count >= self._its_count:
            await lengthen(self._longest, self._its_count)
        if count >= self._its_count and self.cut_to is None:  # the estimate took another for the longest
            await lengthen(request, count)


def _could_be_cut(request: Request, count: int) -> bool:
    if count < _FEWEST_KEPT:
        return False
    is_long = max(count, request.tokens) >= _SMALLEST_WINDOW or request.tokens > 1.5 * count
    text = request.subject.system + request.subject.text + request.question.text
    return is_long and len(text.encode(errors="replace")) > count  # no token is shorter than a byte


def _lengthened(request: Request) -> Request:
    filler = "\n\n" + "a . " * max(32, round(_FILLER_SHARE * request.tokens / 1.5))
    longer = _Lengthened(request.subject, replace(request.question, text=filler, read=str))
    longer.original = request
    return longer

"""Holding a visitor to a rate, and a request to a size and a time."""

import asyncio
from collections import OrderedDict
from collections.abc import Hashable

from starlette.requests import Request

_MOST_VISITORS = 1_000  # addresses remembered, which bounds the memory


class TooLarge(Exception):
    """A request's body is over its limit."""


async def limited_body(request: Request, most_bytes: int, seconds: float) -> bytes:
    """Read a request's body. Raises TooLarge or TimeoutError, without waiting for the rest."""
    if int(request.headers.get("content-length", 0)) > most_bytes:
        raise TooLarge
    body = bytearray()
    async with asyncio.timeout(seconds):
        async for piece in request.stream():
            body += piece
            if len(body) > most_bytes:
                raise TooLarge
    return bytes(body)


class RateLimit:
    """A token bucket for each visitor."""

    def __init__(self, burst: int, per_second: float) -> None:
        self._burst = burst
        self._per_second = per_second
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def allows(self, visitor: Hashable, now: float) -> bool:
        left, then = self._buckets.pop(visitor, (self._burst, now))
        left = min(self._burst, left + (now - then) * self._per_second)
        allowed = left >= 1
        self._buckets[visitor] = (left - 1 if allowed else left, now)
        if len(self._buckets) > _MOST_VISITORS:
            self._buckets.popitem(last=False)
        return allowed

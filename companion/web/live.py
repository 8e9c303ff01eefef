"""The socket. It looks at the table's newest snapshot; the table never calls it, and so never waits for a browser."""

import asyncio
import json
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from companion.game.seats import Seat
from companion.web.access import Role
from companion.web.context import PageContext
from companion.web.limits import Limits
from companion.web.state import state_json

_LOOK_SECONDS = 0.04  # between looks for a new state; too short to notice
_HEARTBEAT_SECONDS = 5  # so that a page can tell silence from a lost link
_POLICY_VIOLATION, _TRY_AGAIN_LATER = 1008, 1013  # WebSocket close codes


class Live:
    def __init__(self, context: PageContext, limits: Limits) -> None:
        self._context = context
        self._limits = limits
        self._sockets: Counter[Role] = Counter()
        self._texts: dict[tuple[Role, Seat], tuple[object, str]] = {}

    def text(self, role: Role, seat: Seat) -> str:
        """The state as JSON, written once for everybody in the role and seat."""
        moment, who = self._context.moment(), (role, seat)
        if who not in self._texts or self._texts[who][0] != moment:
            self._texts[who] = moment, json.dumps(state_json(self._context, role, seat), separators=(",", ":"))
        return self._texts[who][1]

    async def serve(self, socket: WebSocket) -> None:
        await self.push(socket, lambda: self.text(socket.scope["role"], socket.scope["seat"]), _HEARTBEAT_SECONDS)

    async def push(self, socket: WebSocket, newest: Callable[[], str | None], heartbeat: float) -> None:
        """Send whatever is `newest`, until that is None or the browser goes, and `{}` after `heartbeat` seconds."""
        role = socket.scope["role"]
        if self._sockets[role] >= self._limits.sockets_per_role:
            return await socket.close(_TRY_AGAIN_LATER)
        self._sockets[role] += 1
        try:
            with suppress(WebSocketDisconnect):
                await socket.accept()
                await self._push(socket, newest, heartbeat)
        finally:
            self._sockets[role] -= 1

    async def _push(self, socket: WebSocket, newest: Callable[[], str | None], heartbeat: float) -> None:
        """A send waits for a slow browser, which then gets the newest text and none of those it missed."""
        heard = asyncio.ensure_future(socket.receive())
        sent, sent_at = "", 0.0
        try:
            while not heard.done():
                if (text := newest()) is None:
                    await socket.close()
                    return
                if text != sent or time.monotonic() - sent_at > heartbeat:
                    await _send(socket, text if text != sent else "{}", self._limits.stall_seconds)
                    sent, sent_at = text, time.monotonic()
                await asyncio.wait([heard], timeout=_LOOK_SECONDS)
        finally:
            heard.cancel()
        if heard.result()["type"] == "websocket.receive":
            await socket.close(_POLICY_VIOLATION, "This socket only speaks. Send inputs by HTTP.")


async def _send(socket: WebSocket, text: str, seconds: float) -> None:
    try:
        await asyncio.wait_for(socket.send_text(text), seconds)
    except (TimeoutError, RuntimeError):  # the second, once uvicorn has given up on a browser that answers no ping
        raise WebSocketDisconnect from None

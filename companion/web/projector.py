"""The socket that sends each slide to the page that fills a projector's picture."""

import json
from contextlib import nullcontext
from typing import Annotated

from fastapi import APIRouter, Query
from starlette.websockets import WebSocket

from companion.web.context import Context

_SMALLEST, _LARGEST = 1, 8192  # pixels along a side of the picture
_HEARTBEAT_SECONDS = 0.4  # so that a page which loses the table soon goes dark, and leaves no old light on it
_NOTHING = json.dumps({"shapes": [], "texts": []})

Side = Annotated[int, Query(ge=_SMALLEST, le=_LARGEST)]
routes = APIRouter()


@routes.websocket("/api/projector")
async def slides(socket: WebSocket, context: Context, width: Side, height: Side) -> None:
    """It stays dark while a table is being taught, and ends when another table starts, so that the page comes again."""
    table, sent, text = context.table, None, _NOTHING

    def newest() -> str | None:
        nonlocal sent, text
        if screen and (slide := screen.slide()) is not sent:
            sent, text = slide, json.dumps(slide.to_json(), separators=(",", ":"))
        return text if context.table is table else None

    with table.devices.projector.attached((width, height)) if table else nullcontext() as screen:
        await socket.app.state.live.push(socket, newest, _HEARTBEAT_SECONDS)

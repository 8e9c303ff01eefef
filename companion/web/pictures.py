"""The camera's picture for the page: as it is, or flattened so that the drawn cues lie over it."""

import threading
from functools import lru_cache
from typing import Annotated, Literal

import cv2
import numpy as np
from fastapi import APIRouter, Query, Response

from companion.photos import Array, size_of
from companion.vision.board.geometry import Geometry
from companion.web.context import Context, PageContext

routes = APIRouter(prefix="/api")

PictureName = Literal["camera", "flat", "foul", "empty"]

_WEST, _NORTH, _WIDTH, _HEIGHT = -2, 13.6, 16, 15.2  # in squares; board.js lays the picture over the same area
_FLAT_PIXELS = 960  # about a phone's screen
_QUALITY = 80  # of 100; tiles stay clear and the picture small
_one_at_a_time = threading.Lock()  # however many phones ask, the referee keeps the other cores


@routes.get("/picture")
def picture(
    context: Context, view: PictureName = "camera", width: Annotated[int, Query(ge=64, le=1920)] = 960
) -> Response:
    with _one_at_a_time:
        jpeg = _picture(context, view, width)
    return Response(jpeg, media_type="image/jpeg") if jpeg else Response(status_code=204)


def _picture(context: PageContext, view: PictureName, width: int) -> bytes | None:
    table, wizard = context.table, context.wizard
    if wizard:
        return _jpeg({"camera": wizard.picture, "empty": wizard.empty}.get(view), width)
    if table is None or view == "empty":
        return None
    if view == "foul":
        return table.snapshot.foul_photo
    frame, geometry = table.source.picture, table.source.geometry
    if view == "flat" and frame is not None and geometry:
        if size_of(frame) != geometry.picture_size:
            return None  # the picture has changed shape, and the board is not yet found in it
        frame = cv2.remap(frame, *_flattening(geometry), cv2.INTER_LINEAR)
    return _jpeg(frame, width)


def _jpeg(frame: Array | None, width: int) -> bytes | None:
    if frame is None:
        return None
    if (scale := width / frame.shape[1]) < 1:
        smoothing = cv2.INTER_AREA if scale <= 0.5 else cv2.INTER_LINEAR  # the first is slow for small changes
        frame = cv2.resize(frame, None, fx=scale, fy=scale, interpolation=smoothing)
    return cv2.imencode(".jpg", frame, [cv2.IMWRITE_JPEG_QUALITY, _QUALITY])[1].tobytes()


@lru_cache(maxsize=1)
def _flattening(geometry: Geometry) -> tuple[Array, Array]:
    """The maps that show the table from straight above, with north at the top."""
    step = _WIDTH / _FLAT_PIXELS
    x = _WEST + (np.arange(_FLAT_PIXELS) + 0.5) * step
    y = _NORTH - (np.arange(round(_HEIGHT / step)) + 0.5) * step
    pixels = geometry.to_picture(np.stack(np.meshgrid(x, y), axis=-1)).astype(np.float32)
    return cv2.convertMaps(pixels[..., 0], pixels[..., 1], cv2.CV_16SC2)

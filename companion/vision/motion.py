"""Whether anything is moving over the board. This runs on every frame, so it looks at a thumbnail.

A room is never still: lamps flicker, the mast rings, and the camera hunts for focus and exposure. None of that takes a
pixel outside the range that its neighbours had, once the light is allowed for. A hand does.
"""

from collections.abc import Iterable, Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from companion.photos import Array, strongest
from companion.vision.board.geometry import Geometry
from companion.vision.board.grid import Grid
from companion.vision.board.top_view import SCALE, TopViewFrame, reduced
from companion.vision.change import relit
from companion.vision.own_light import Footprint, Projected

_PIXELS_TO_A_SQUARE = 5
_LIGHT_REACH = 2 * _PIXELS_TO_A_SQUARE + 1  # pixels: light changes over more than this, and fingers over less
_NOISE, _CONTRAST = 4, 0.05  # how far a patch must leave its range: in levels, and as a share of the light
_TWINKLE = 0.3  # the share of its range by which print finer than a pixel leaves it, as the mast rings
_PLAINLY_STILL = 20  # levels: if no pixel changed by this much, the rest of the test can be spared
_FEWEST = 10  # changed pixels that make a movement: about a fingertip
_THINNEST = 1 / 3.5  # picked pixels to one of the frame; with fewer, a printed line twinkles as the mast rings
_BORDER = 1.1  # squares round the grid, for the pads
_GLOW = 0.85  # squares from its middle that an LED's light reaches
_A_PIXEL = np.ones((SCALE // _PIXELS_TO_A_SQUARE | 1,) * 2, np.uint8)  # of a thumbnail, in the top view
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class MotionSensor:
    def __init__(self, geometry: Geometry, grid: Grid) -> None:
        self.geometry, self._grid = geometry, grid
        west, south, east, north = -_BORDER, -_BORDER, grid.files + _BORDER, grid.ranks + _BORDER
        outline = geometry.to_picture([(west, south), (east, south), (east, north), (west, north)])
        low, high = (np.clip(end, 0, geometry.picture_size).astype(int) for end in (outline.min(0), outline.max(0)))
        self._crop, self._origin = (slice(low[1], high[1]), slice(low[0], high[0])), low
        self._scale = _PIXELS_TO_A_SQUARE / float(np.median(geometry.square_sizes(grid)))
        self._size = tuple(max(1, round(side * self._scale)) for side in high - low)
        self._halvings = 1 if self._scale > _THINNEST / 2 else 2
        self._watched = cv2.fillConvexPoly(np.zeros(self._size[::-1], np.uint8), self._place(outline), 255)
        self._lit: frozenset[str] = frozenset()
        self._unlit = self._watched
        self._footprints: Sequence[Footprint] = ()
        self._unprojected: Array | None = None
        columns, rows = self._place(geometry.to_picture(list(grid.centres.values()))).T
        self._centres = np.clip(rows, 0, self._size[1] - 1), np.clip(columns, 0, self._size[0] - 1)

    def thumbnail(self, frame: Array) -> Array:
        # Picking pixels first is several times cheaper than averaging them all.
        size = tuple(side * 2**self._halvings for side in self._size)
        return reduced(cv2.resize(frame[self._crop], size, interpolation=cv2.INTER_NEAREST), self._halvings)

    def ignore(self, lit: Iterable[str], projected: Projected) -> None:
        """Take no change for movement on these squares, or where a projector's light may fall."""
        if projected.footprints != self._footprints:
            self._footprints, self._unprojected = projected.footprints, None
            if projected.footprints:
                light = cv2.dilate(projected.mask(self.geometry), _A_PIXEL)
                columns, rows = self._in_top_view
                self._unprojected = cv2.bitwise_not(cv2.remap(light, columns, rows, cv2.INTER_NEAREST))
        if (squares := frozenset(lit)) != self._lit:
            self._lit, self._unlit = squares, self._watched.copy()
            for square in squares & self._grid.centres.keys():
                box = self._grid.centres[square] + _GLOW * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])
                cv2.fillConvexPoly(self._unlit, self._place(self.geometry.to_picture(box)), 0)

    def movement(self, now: Array, before: Array) -> Array | None:
        """A mask of where something moved between two thumbnails, or None if nothing did."""
        if cv2.norm(now, before, cv2.NORM_INF, self._unlit) < _PLAINLY_STILL:
            return None
        expected, level = relit(before, now, _LIGHT_REACH, self._unlit if self._lit else None)
        low, high = cv2.erode(expected, _NEIGHBOURS), cv2.dilate(expected, _NEIGHBOURS)
        beyond = cv2.max(cv2.subtract(now, high), cv2.subtract(low, now))
        beyond = cv2.addWeighted(beyond, 1, cv2.subtract(high, low), -_TWINKLE, 0)
        if self._unprojected is not None:  # what shows between the lights must stand for the rest
            beyond = cv2.dilate(cv2.copyTo(beyond, self._unprojected), _NEIGHBOURS)
        beyond = cv2.blur(beyond, (3, 3))
        moved = cv2.bitwise_and(strongest(cv2.addWeighted(beyond, 1, level, -_CONTRAST, -_NOISE)), self._unlit)
        return moved if cv2.countNonZero(moved) >= _FEWEST else None

    def squares_under(self, movement: Array) -> frozenset[str]:
        near = cv2.dilate(movement, np.ones((_LIGHT_REACH, _LIGHT_REACH), np.uint8))[self._centres]
        return frozenset(name for name, moved in zip(self._grid.centres, near, strict=True) if moved)

    @cached_property
    def _in_top_view(self) -> Sequence[Array]:
        """The column and the row of the top view that each pixel of a thumbnail shows."""
        pixels = (np.dstack(np.meshgrid(*map(np.arange, self._size))) + 0.5) / self._scale + self._origin
        return cv2.split(TopViewFrame(self._grid).to_top_view(self.geometry.to_grid(pixels)).astype(np.float32))

    def _place(self, pixels: ArrayLike) -> Array:
        return np.asarray(np.rint((np.asarray(pixels) - self._origin) * self._scale), np.int32)

"""Whether anything is moving over the board. This runs on every frame, so it looks at a thumbnail."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.geometry import Geometry
from calibration.grid import Grid
from calibration.photos import Array, strongest

_PIXELS_TO_A_SQUARE = 6
_CHANGED = 14
_FLICKER = 1.3  # the most that exposure changes by in a moment
_FEWEST = 4  # changed pixels that make a movement
_BORDER = 1.1  # squares round the grid, for the pads
_GLOW = 0.85  # squares from its middle that an LED's light reaches


class MotionSensor:
    def __init__(self, geometry: Geometry, grid: Grid) -> None:
        self._geometry, self._grid = geometry, grid
        west, south, east, north = -2 * _BORDER, -_BORDER, grid.files + 2 * _BORDER, grid.ranks + _BORDER
        outline = geometry.to_picture([(west, south), (east, south), (east, north), (west, north)])
        low, high = (np.clip(end, 0, geometry.picture_size).astype(int) for end in (outline.min(0), outline.max(0)))
        self._crop, self._origin = (slice(low[1], high[1]), slice(low[0], high[0])), low
        self._scale = _PIXELS_TO_A_SQUARE / float(np.median(geometry.square_sizes(grid)))
        self._size = tuple(max(1, round(side * self._scale)) for side in high - low)
        self._watched = np.zeros(self._size[::-1], np.uint8)
        self._paint(
            self._watched, (grid.files / 2, grid.ranks / 2), grid.files / 2 + _BORDER, grid.ranks / 2 + _BORDER, 1
        )
        self._lit: frozenset[str] = frozenset()
        self._unlit = self._watched
        columns, rows = self._place(list(grid.centres.values())).T
        self._centres = np.clip(rows, 0, self._size[1] - 1), np.clip(columns, 0, self._size[0] - 1)

    def thumbnail(self, frame: Array) -> Array:
        # Picking pixels first is several times cheaper than averaging them all, and four still tame the noise.
        picked = cv2.resize(frame[self._crop], (2 * self._size[0], 2 * self._size[1]), interpolation=cv2.INTER_NEAREST)
        return cv2.resize(picked, self._size, interpolation=cv2.INTER_AREA)

    def ignore(self, lit: Iterable[str]) -> None:
        """Take no change on these squares for movement."""
        if (squares := frozenset(lit) & self._grid.centres.keys()) != self._lit:
            self._lit, self._unlit = frozenset(squares), self._watched.copy()
            for square in squares:
                self._paint(self._unlit, self._grid.centres[square], _GLOW, _GLOW, 0)

    def movement(self, now: Array, before: Array, lit_too: bool = False) -> Array | None:
        """Where two thumbnails differ by more than their exposure, or None if they do not."""
        mask = self._watched if lit_too else self._unlit
        gain = np.clip(sum(cv2.mean(now, mask)) / (sum(cv2.mean(before, mask)) + 1), 1 / _FLICKER, _FLICKER)
        changed: Array = (strongest(cv2.absdiff(now, cv2.convertScaleAbs(before, alpha=gain))) > _CHANGED) & mask
        return changed if cv2.countNonZero(changed) >= _FEWEST else None

    def squares_under(self, movement: Array) -> Array:
        side = 2 * _PIXELS_TO_A_SQUARE + 1
        return np.asarray(cv2.dilate(movement, np.ones((side, side), np.uint8))[self._centres] > 0)

    def _paint(self, mask: Array, middle: tuple[float, float], across: float, along: float, value: int) -> None:
        box = np.array(middle) + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * (across, along)
        cv2.fillConvexPoly(mask, self._place(box), value)

    def _place(self, points: ArrayLike) -> Array:
        return np.asarray(np.rint((self._geometry.to_picture(points) - self._origin) * self._scale), np.int32)

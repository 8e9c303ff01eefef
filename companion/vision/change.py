"""Where pictures of the table differ by more than their light."""

from typing import NamedTuple

import cv2
import numpy as np

from companion.photos import Array, strongest
from companion.vision.board.top_view import SCALE, TopViewFrame, reduced

CELL = 4  # top-view pixels to one of the picture in which change is noticed
_DARK = 30  # levels added to the light, so that noise in the dark is not a large share of it
# A change is measured against the usual one in the same picture, which is noise: so many times that, within these
# shares of the light. A piece that comes or goes is bold, and one that is turned where it lies can be slight.
_SLIGHT, _BOLD = (2, 0.03, 0.05), (5, 0.06, 0.14)
_UNIT = 128  # a gain of 1, as a byte
_MOST_GAIN = 1.6  # the most that light changes by between two looks; more is a thing, or the lamp going out
_CAPPED = np.arange(256).clip(round(_UNIT / _MOST_GAIN), round(_UNIT * _MOST_GAIN)).astype(np.uint8)


def relit(before: Array, now: Array, reach: int, trusted: Array | None = None) -> tuple[Array, Array]:
    """`before` in the light of `now`, taken over boxes of `reach` pixels; and the level of that light.

    With a mask of `trusted` pixels, the others do not count for how the light has changed.
    """
    level = cv2.blur(now, (reach, reach))
    seen = level if trusted is None else cv2.blur(cv2.copyTo(now, trusted), (reach, reach))
    was = cv2.blur(before if trusted is None else cv2.copyTo(before, trusted), (reach, reach))
    return cv2.multiply(before, cv2.LUT(cv2.divide(seen, was, scale=_UNIT), _CAPPED), scale=1 / _UNIT), level


class Changes(NamedTuple):
    """Masks of the cells that changed at least slightly, and of those that changed boldly."""

    slight: Array
    bold: Array


class ChangeFinder:
    """Compares each top view with the cells as they were when last read, so that faint changes add up."""

    def __init__(self) -> None:
        self._kept: Array | None = None

    def find(self, top_view: Array) -> Changes:
        cells, side = reduced(top_view, 2), SCALE // CELL
        if self._kept is None:
            self._kept = cells
            return Changes(*np.ones((2, *cells.shape[:2]), bool))
        expected, level = relit(self._kept, cells, 2 * side + 1)
        shares = cv2.blur(strongest(cv2.absdiff(cells, expected)), (2, 2)) / (strongest(level) + np.float32(_DARK))
        usual = float(np.median(cv2.dilate(shares, np.ones((side, side), np.uint8))[::side, ::side]))
        slight, bold = (shares > min(max(times * usual, least), most) for times, least, most in (_SLIGHT, _BOLD))
        self._kept = cv2.copyTo(cells, slight.view(np.uint8), expected)
        return Changes(slight, bold)


def by_square(cells: Array, frame: TopViewFrame) -> Array:
    """For each square of the grid and its ring, whether any cell of it is marked."""
    rows, columns = (slice(side.start // CELL, side.stop // CELL) for side in frame.board(1))
    return reduced(cells[rows, columns].astype(np.float32), 3) > 0

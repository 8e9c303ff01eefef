"""Knows a die again without the networks, by a small blurred picture of it."""

import cv2
import numpy as np

from companion.vision.die.network import Array
from companion.vision.die.window import Place, Window

GRAIN = 9  # cells along the die: too coarse for noise or focus to matter
CELLS = 13  # across the picture, which so takes in the die's outline
REACH = 4  # cells that it is followed in one step; a die that tips over moves by twice that
ALIKE = 0.9  # the correlation that a die keeps with itself in changing light and focus
SAME = 0.98  # and one that it does not reach with another face up


class DieTemplate:
    """A small picture of a die, matched by correlation, which ignores the light's strength and most of its colour."""

    def __init__(self, window: Window, place: Place) -> None:
        self._cells = _cells(window, place, CELLS)
        values = (self._cells - self._cells.mean((0, 1))).ravel()
        self._unit = values / (np.linalg.norm(values) * CELLS + 1e-6)

    def at(self, window: Window, place: Place) -> float:
        """The correlation with what lies just there."""
        cells = _cells(window, place, CELLS)
        return float(self._unit @ cells.ravel()) / (cv2.norm(cv2.meanStdDev(cells)[1]) + 0.01)

    def follow(self, window: Window, place: Place) -> Place | None:
        """Where the die is now, if it still lies the same way at that place or close by."""
        if self.at(window, place) > ALIKE:
            return place
        scores = cv2.matchTemplate(_cells(window, place, CELLS + 2 * REACH), self._cells, cv2.TM_CCOEFF_NORMED)
        finer = cv2.pyrUp(scores)  # half a cell's error would use up most of what ALIKE allows
        right, lower = (np.array(cv2.minMaxLoc(finer)[3]) / 2 - REACH) * place.side / GRAIN
        moved = Place(place.x + float(right), place.y + float(lower), place.side)
        return moved if self.at(window, moved) > ALIKE else None


def _cells(window: Window, place: Place, count: int) -> Array:
    """A blurred picture of `count` cells across, round the place. It costs the same at any size of die."""
    step = place.side / GRAIN / 2
    half = step * (count - 1)
    matrix = np.array([[step, 0, place.x - window.left - half], [0, step, place.y - window.top - half]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    fine = cv2.warpAffine(window.picture, matrix, (2 * count - 1, 2 * count - 1), None, flags, cv2.BORDER_REPLICATE)
    return cv2.pyrDown(fine).astype(np.float32)

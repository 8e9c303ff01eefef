"""Arms. Whatever their colour, they are thick, they are new, and they come in from outside the view."""

import cv2
import numpy as np

from calibration.photos import Array, size_of, strongest
from calibration.view import SCALE

CELL = 4  # view pixels to a cell of the masks here
_SQUARE = SCALE // CELL
_CHANGED = 16
_SMALLEST = 1.5 * _SQUARE**2
_ROUND = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (3, 3))
_GAP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


def in_cells(view: Array) -> Array:
    return cv2.resize(view, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)


class ArmFinder:
    def __init__(self, bare: Array) -> None:
        self._bare = in_cells(bare)
        self._table = self._bare.copy()  # as last seen with no arm over it

    def intruders(self, cells: Array, visible: Array) -> Array:
        """A label for each cell, 0 or that of a large new shape that reaches the view's edge: an arm, or a shadow."""
        new = np.minimum(*(strongest(cv2.absdiff(cells, known)) for known in (self._table, self._bare))) > _CHANGED
        inside = cv2.resize(visible, size_of(cells), interpolation=cv2.INTER_NEAREST)
        solid = cv2.morphologyEx(new.astype(np.uint8) & inside, cv2.MORPH_CLOSE, _GAP)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(solid, cv2.MORPH_OPEN, _ROUND))
        rim = cv2.erode(inside, _GAP, borderType=cv2.BORDER_CONSTANT, borderValue=0) == 0
        reaches = np.bincount(labels[rim], minlength=len(stats)) > 0
        return np.asarray(labels * (reaches & (stats[:, cv2.CC_STAT_AREA] > _SMALLEST))[labels])

    def remember(self, cells: Array, covered: Array) -> None:
        """Take all that is not covered as the table's own."""
        np.copyto(self._table, cells, where=~covered[..., None])


def widened(mask: Array, squares: float) -> Array:
    side = 2 * round(squares * _SQUARE) + 1
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((side, side), np.uint8)) > 0)


def at(mask: Array, centres: Array) -> Array:
    """The mask's value at each view pixel."""
    columns, rows = (centres / CELL).astype(int).T
    return np.asarray(mask[rows, columns])

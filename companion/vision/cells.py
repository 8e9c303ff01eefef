"""Coarse masks over the view, whose cells are an eighth of a square wide."""

import cv2
import numpy as np

from calibration.photos import Array, strongest
from calibration.view import SCALE, reduced

CELL = 4  # view pixels
_RECOLOURED, _REDRAWN, _REDRAWN_IN_GLOW = 12, 2, 5


def in_cells(view: Array) -> Array:
    return reduced(view, 2)


def sampled(mask: Array) -> Array:
    """A mask of view pixels as one of cells."""
    return np.ascontiguousarray(mask[CELL // 2 :: CELL, CELL // 2 :: CELL])


def cells_of(area: tuple[slice, slice]) -> tuple[slice, slice]:
    rows, columns = area
    return slice(rows.start // CELL, rows.stop // CELL), slice(columns.start // CELL, columns.stop // CELL)


def widened(mask: Array, squares: float) -> Array:
    side = 2 * round(squares * SCALE / CELL) + 1
    return np.asarray(cv2.dilate(mask.astype(np.uint8), np.ones((side, side), np.uint8)) > 0)


def at(mask: Array, centres: Array) -> Array:
    """The mask's value at each of these view pixels."""
    columns, rows = (centres / CELL).astype(int).T
    return np.asarray(mask[rows, columns])


def changes(view: Array, before: Array, glowing: Array) -> Array:
    """The cells that differ. Where an LED may be `glowing`, only a bold change of edges counts."""
    half = cv2.addWeighted(view, 0.5, before, -0.5, 128)
    redrawn = strongest(in_cells(cv2.absdiff(half, cv2.blur(half, (5, 5)))))
    recoloured = strongest(in_cells(cv2.absdiff(view, before))) > _RECOLOURED
    return np.asarray((redrawn > _REDRAWN_IN_GLOW) | ((recoloured | (redrawn > _REDRAWN)) & ~glowing))

"""Finding a square tile by its four edges, whatever is printed on it."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.photos import Array, strongest
from calibration.view import SCALE, cut_patches

REACH = SCALE * 3 // 8  # how far from the middle of its square a tile's own middle may lie, in view pixels
_SKEWS = np.radians(np.arange(-24, 25, 4))
_BOLD = 50
_SIDE = 2 * SCALE - 1
_OFFSETS = np.arange(-REACH, REACH + 1)


def find_outline(view: Array, bare: Array, centre: Array, sides: Sequence[int]) -> tuple[Array, Array]:
    """For each side length in pixels: the pose of the likeliest tile near `centre`, and the contrast of its edges."""
    poses = np.column_stack([np.tile(centre, (len(_SKEWS), 1)), _SKEWS, np.ones(len(_SKEWS))])
    seen, board = (cut_patches(picture, poses, _SIDE).reshape(-1, _SIDE, 3) for picture in (view, bare))
    # Edges are capped, so that bold print cannot outbid the faint seam between two tiles.
    across, down = (np.sqrt(np.minimum(_edges(seen, axis), _BOLD)) for axis in (0, 1))
    changed = np.minimum(strongest(np.abs(seen - board)) / 30, 1)
    off_centre = 1 - 0.2 * (_OFFSETS[:, None] ** 2 + _OFFSETS**2) / REACH**2 - 0.3 * _SKEWS[:, None, None] ** 2
    found, contrasts = [], []
    for side in sides:
        length, half = side * 3 // 4 | 1, side // 2
        upright, level = cv2.blur(across, (1, length)), cv2.blur(down, (length, 1))
        edges = np.array([_at(upright, -half, 0), _at(upright, half, 0), _at(level, 0, -half), _at(level, 0, half)])
        # Just inside a true edge lies plain rim; beside a stroke of the print, other strokes cross the way.
        inset = half - 3
        beside, under = cv2.blur(down, (1, length)), cv2.blur(across, (length, 1))
        rims = _at(beside, -inset, 0) + _at(beside, inset, 0) + _at(under, 0, -inset) + _at(under, 0, inset)
        contrast = np.maximum((edges.mean(axis=0) + edges.min(axis=0)) / 2 - rims / 8, 0)
        filled = _at(cv2.blur(changed, (side | 1, side | 1)), 0, 0)
        best = skew, row, column = np.unravel_index((contrast * filled**2 * off_centre).argmax(), contrast.shape)
        cos, sin = np.cos(_SKEWS[skew]), np.sin(_SKEWS[skew])
        x, y = centre + np.array([[cos, -sin], [sin, cos]]) @ (_OFFSETS[column], _OFFSETS[row])
        found.append((x, y, _SKEWS[skew], 1))
        contrasts.append(contrast[best] ** 2 * filled[best] ** 2)
    return np.array(found), np.array(contrasts)


def _edges(patches: Array, axis: int) -> Array:
    return strongest(np.abs(cv2.Sobel(patches, cv2.CV_32F, 1 - axis, axis, scale=1 / 4)))


def _at(stacked: Array, right: int, down: int) -> Array:
    """For every skew and every middle within reach, the value that lies so far from that middle."""
    top, left = (_SIDE // 2 - REACH + step for step in (down, right))
    return stacked.reshape(-1, _SIDE, _SIDE)[:, top : top + len(_OFFSETS), left : left + len(_OFFSETS)]

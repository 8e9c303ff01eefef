"""Finding a square tile by its four edges, whatever is printed on it."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.photos import Array, strongest
from calibration.view import SCALE, cut_patches

REACH = SCALE * 3 // 8  # how far from the middle of its square a tile's own middle may lie, in view pixels
_SKEWS = np.radians(np.arange(-24, 25, 4))
_SIDE = 2 * SCALE - 1
_OFFSETS = np.arange(-REACH, REACH + 1)
_LIKELY = 1 - 0.2 * (_OFFSETS[:, None] ** 2 + _OFFSETS**2) / REACH**2 - 0.3 * _SKEWS[:, None, None] ** 2
_BOLD = 6.5  # the root of an edge's contrast, above which it counts no more


def find_outline(view: Array, bare: Array, centre: Array, sides: Sequence[int]) -> tuple[Array, Array]:
    """For each side length in pixels: the pose of the likeliest tile near `centre`, and the contrast of its edges."""
    poses = np.column_stack([np.tile(centre, (len(_SKEWS), 1)), _SKEWS, np.ones(len(_SKEWS))])
    seen, board = (
        cut_patches(picture, poses, _SIDE).reshape(-1, _SIDE, 3).astype(np.int16) for picture in (view, bare)
    )
    change = seen - board
    # An edge must be both seen and new, which the board's own lines are not.
    edges = [cv2.sqrt(cv2.min(_edges(seen, axis), _edges(change, axis)).astype(np.float32)) for axis in (0, 1)]
    # Capped, so that bold print cannot outbid the faint seam between two tiles.
    across, down = (np.minimum(strength, _BOLD) for strength in edges)
    changed = np.minimum(strongest(cv2.convertScaleAbs(change)) / np.float32(20), 1)
    found, contrasts = [], []
    for side in sides:
        sides_seen = _four_sides(across, down, side, side // 2)
        # Just inside a true edge lies plain rim; beside a stroke of the print, other strokes cross the way.
        rims = _four_sides(down, across, side, side // 2 - 3).mean(axis=0)
        contrast = np.maximum(sides_seen.mean(axis=0) + sides_seen.min(axis=0) - rims, 0) / 2
        contrast *= _at(cv2.blur(changed, (side | 1, side | 1)), 0, 0) ** 2
        rough = np.unravel_index((contrast * _LIKELY).argmax(), contrast.shape)
        skew, row, column = _peak_near(_four_sides(edges[0], edges[1], side, side // 2).sum(axis=0), rough)
        cos, sin = np.cos(_SKEWS[skew]), np.sin(_SKEWS[skew])
        x, y = centre + np.array([[cos, -sin], [sin, cos]]) @ (_OFFSETS[column], _OFFSETS[row])
        found.append((x, y, _SKEWS[skew], 1))
        contrasts.append(contrast[rough] ** 2)
    return np.array(found), np.array(contrasts)


def _edges(patches: Array, axis: int) -> Array:
    return strongest(cv2.convertScaleAbs(cv2.Sobel(patches, cv2.CV_16S, 1 - axis, axis), alpha=1 / 4))


def _four_sides(on_uprights: Array, on_levels: Array, side: int, half: int) -> Array:
    """The mean value along the left, right, top and bottom of a square, `half` pixels from each possible middle."""
    length = side * 3 // 4 | 1
    upright, level = cv2.blur(on_uprights, (1, length)), cv2.blur(on_levels, (length, 1))
    return np.array([_at(upright, -half, 0), _at(upright, half, 0), _at(level, 0, -half), _at(level, 0, half)])


def _at(stacked: Array, right: int, down: int) -> Array:
    """For every skew and every middle within reach, the value that lies so far from that middle."""
    top, left = (_SIDE // 2 - REACH + step for step in (down, right))
    return stacked.reshape(-1, _SIDE, _SIDE)[:, top : top + len(_OFFSETS), left : left + len(_OFFSETS)]


def _peak_near(scores: Array, start: tuple[np.intp, ...]) -> Array:
    corner = np.maximum(np.array(start) - (1, 3, 3), 0)
    near = scores[corner[0] : start[0] + 2, corner[1] : start[1] + 4, corner[2] : start[2] + 4]
    return np.asarray(corner + np.unravel_index(near.argmax(), near.shape))

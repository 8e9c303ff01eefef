"""Cutting taught looks out of a view."""

import numpy as np

from calibration.layout import split_tile
from calibration.outline import find_outline
from calibration.photos import Array
from calibration.profile import LOOK_SIDE, Look
from calibration.view import SCALE, cut_patches

_SIDES = range(SCALE // 2, SCALE + 1, 2)
_SAMPLE = 24


def measure_tile_side(view: Array, bare: Array, centres: Array) -> float:
    """The tiles' side in squares: the largest outline that stands out, since smaller ones are printed frames."""
    sample = centres[:: len(centres) // _SAMPLE + 1]
    contrasts = np.median([find_outline(view, bare, centre, _SIDES)[1] for centre in sample], axis=0)
    peaks = (contrasts >= np.append(contrasts[1:], 0)) & (contrasts >= np.append(0, contrasts[:-1]))
    return float(max(np.array(_SIDES)[peaks & (contrasts >= 0.5 * contrasts.max())]) / SCALE)


def cut_look(view: Array, bare: Array, centre: Array, tile: str, tile_side: float) -> Look:
    """The look of the tile that lies near `centre` in an evenly lit view."""
    poses, _ = find_outline(view, bare, centre, [round(tile_side * SCALE)])
    return Look(*split_tile(tile), cut_patches(view, poses, LOOK_SIDE)[0])

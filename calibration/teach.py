"""Cutting taught looks out of a view."""

import numpy as np

from calibration.layout import split_tile
from calibration.outline import find_outline
from calibration.photos import Array
from calibration.profile import LOOK_SIDE, Look, Profile
from calibration.view import SCALE, ViewFrame, cut_patches, upright

_SIDES = range(SCALE // 2, SCALE + 1, 2)
_SAMPLE = 24


def measure_tile_side(view: Array, bare: Array, centres: Array) -> float:
    """The tiles' side in squares: the largest outline that stands out, since smaller ones are printed frames."""
    sample = centres[:: len(centres) // _SAMPLE + 1]
    contrasts = np.median([find_outline(view, bare, centre, _SIDES)[1] for centre in sample], axis=0)
    peaks = (contrasts >= np.append(contrasts[1:], 0)) & (contrasts >= np.append(0, contrasts[:-1]))
    return float(max(np.array(_SIDES)[peaks & (contrasts >= 0.5 * contrasts.max())]) / SCALE)


def corrected_bare(profile: Profile) -> Array:
    """The bare board with every square that was later taught to be empty, such as one with a new stain."""
    bare, frame, rim = profile.bare.copy(), ViewFrame(profile.grid), (LOOK_SIDE - SCALE) // 2
    for look in profile.looks:
        if look.corrects and not look.label:
            bare[frame.square(look.corrects)] = look.picture[rim:-rim, rim:-rim]
    return bare


def cut_look(view: Array, bare: Array, centre: Array, tile: str, tile_side: float) -> Look:
    """The look of the tile that lies near `centre` in an evenly lit view; for the tile "", of the square."""
    if not tile:
        return Look("", None, cut_patches(view, upright(centre), LOOK_SIDE)[0])
    poses, _ = find_outline(view, bare, centre, [round(tile_side * SCALE)])
    return Look(*split_tile(tile), cut_patches(view, poses, LOOK_SIDE)[0])

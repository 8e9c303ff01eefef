"""Tiles that show by their outline: those with no print, with a print too faint to find, or with one never taught."""

from typing import NamedTuple

import numpy as np

from calibration.evidence import BareBoard
from calibration.outline import find_outline
from calibration.photos import Array
from calibration.view import cut_patches, upright

_FAINTEST = 5.0
_HALF_BAND = 6  # pixels either side of the middle of a side
_LEAST_STEP = 7  # grey levels


class Outline(NamedTuple):
    pose: Array
    certain: bool  # it cannot be a coloured square under another lamp, or the shade between other tiles


def stands_out(soft: Array, bare: BareBoard, centre: Array, free: Array) -> bool:
    """A quick test of whether a square has changed more than its surroundings, unlike one in broad glare or shade."""
    return _edge(soft, bare, upright(centre), free, 6, 22) is not None


def outline_near(soft: Array, bare: BareBoard, centre: Array, free: Array, side: int) -> Outline | None:
    (pose,), (contrast,) = find_outline(soft, bare.soft, centre, [side])
    if contrast < _FAINTEST or not free[round(pose[1]), round(pose[0])]:
        return None
    certain = _edge(soft, bare, pose[None], free, side // 2 - 3, side // 2 + 3)
    return None if certain is None else Outline(pose, certain)


def _edge(soft: Array, bare: BareBoard, pose: Array, free: Array, inner: int, outer: int) -> bool | None:
    """None unless the change at a pose stops between two distances from it, as a thing's does; light fades slowly.

    Otherwise, whether it does so on open board that has no such step of its own.
    """
    seen, board, usable = (cut_patches(picture, pose, 2 * outer + 1)[0] for picture in (soft, bare.soft, free))
    change, band = seen.astype(np.float32) - board, slice(outer - _HALF_BAND, outer + _HALF_BAND + 1)

    def sides(picture: Array, reach: int) -> Array:
        low, high = outer - reach, outer + reach
        strips = picture[low, band], picture[high, band], picture[band, low], picture[band, high]
        return np.asarray(np.mean(strips, axis=1))

    steps, own = (np.abs(sides(it, inner) - sides(it, outer)).max(axis=1) for it in (change, board))
    sharp = steps > max(_LEAST_STEP, 0.55 * np.abs(change[band, band].mean(axis=(0, 1))).max())
    covered = sides(usable, outer) < 0.7
    return None if (sharp | covered).sum() < 3 else bool((sharp & ~covered & (own < steps)).sum() >= 3)

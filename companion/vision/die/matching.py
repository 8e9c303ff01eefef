"""Compares the top faces of two dice, at any angle and in a light of any colour."""

import cv2
import numpy as np

from companion.vision.die.network import Array
from companion.vision.die.window import Place, Window, turn

SIZE = 20  # pixels across a face when it is compared
DISC = np.hypot(*(np.mgrid[:SIZE, :SIZE] - (SIZE - 1) / 2)) < SIZE / 2
TURNS = [turn(degrees) for degrees in range(0, 360, 8)]
ZOOMS = [np.eye(2) * zoom for zoom in (0.84, 0.92, 1, 1.09, 1.19)]
SLIPS = (-0.08, -0.04, 0, 0.04, 0.08)  # sides
CAST = 1.3  # the most that the light's colour may change one channel
FAINTEST_MARK = 0.3  # as a share of the brightness; it stands in for the marks of a blank face


def turned(window: Window, place: Place) -> Array:
    """Crops of a known face at every angle."""
    return _crops(window, place, TURNS)


def shifted(window: Window, place: Place) -> Array:
    """Crops of an unknown face at every place and size that it may really have."""
    places = [Place(place.x + x * place.side, place.y + y * place.side, place.side) for x in SLIPS for y in SLIPS]
    return np.concatenate([_crops(window, each, ZOOMS) for each in places], axis=1)


def mean_difference(seen: Array, known: Array) -> float:
    """The root-mean-square difference of the two faces, as a share of their brightness."""
    one, other = _closest(seen, known)
    return float(np.sqrt(((one - other) ** 2).mean()))


def worst_difference(seen: Array, known: Array) -> float:
    """The difference where it is greatest, as a share of the marks' contrast. One pip more or less gives about 1."""
    one, other = pair = _closest(seen, known)
    contrast = np.sqrt(((pair - np.median(pair, 2, keepdims=True)) ** 2).mean(1).max())
    return float(np.sqrt(((one - other) ** 2).mean(0).max()) / max(contrast, FAINTEST_MARK))


def _crops(window: Window, place: Place, turns: list[Array]) -> Array:
    """The middle of the face, as (channel, crop, pixel), with a brightness near 1."""
    cuts = window.cuts(place, SIZE, SIZE / 0.85, turns).astype(np.float32) + 20  # keeps a black die's noise small
    pixels = np.array([cv2.GaussianBlur(cut, (0, 0), 0.9)[DISC] for cut in cuts])
    level = pixels.mean((1, 2), keepdims=True)
    pixels *= (level / 180) ** 0.25 / level  # enough of it is left to tell a black face from a white one
    return np.ascontiguousarray(pixels.transpose(2, 0, 1))


def _closest(seen: Array, known: Array) -> Array:
    """The crop of each that is most like one of the other's, in the same light, as (face, channel, pixel)."""
    shared = seen @ known.transpose(0, 2, 1)
    own, theirs = (seen**2).sum(2)[:, :, None], (known**2).sum(2)[:, None]
    gain = (shared / own).clip(1 / CAST, CAST)
    errors = (gain**2 * own - 2 * gain * shared + theirs).sum(0)
    i, j = np.unravel_index(errors.argmin(), errors.shape)
    return np.array([seen[:, i] * gain[:, i, j, None], known[:, j]])

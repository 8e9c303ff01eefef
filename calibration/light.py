"""Putting a view into the light that the bare board was photographed in."""

import cv2
import numpy as np

from calibration.grid import Grid
from calibration.photos import Array, size_of
from calibration.view import ViewFrame, reduced

_HALVINGS = 3
_CELL = 2**_HALVINGS
_MEAN = np.full((1, 3), 1 / 3, np.float32)


class LightMeter:
    """Measures the light on the parts of the board that still look bare, and spreads it over the rest."""

    def __init__(self, bare: Array, grid: Grid) -> None:
        self._bare = _logs(bare)
        rows, columns = ViewFrame(grid).board()
        self._board = tuple(slice(side.start // _CELL, side.stop // _CELL) for side in (rows, columns))
        self._trust = np.full(self._bare.shape[:2], 0.05, np.float32)  # the margin is not always part of the board
        self._trust[self._board] = 1

    def evened(self, view: Array) -> Array:
        """The view with exposure, colour cast and broad shade taken out."""
        ratio = _logs(view) - self._bare
        light = np.full_like(ratio, _commonest(ratio[self._board].reshape(-1, 3)))
        # Colour may vary only slowly, or a row of like tiles would pass for a tinted lamp.
        for spread, takes_colour in ((16, True), (10, True), (5, False)):
            rest = ratio - light
            shade = cv2.transform(rest, _MEAN)
            tint = cv2.transform((rest - shade[..., None]) ** 2, _MEAN)
            weight = self._trust / (1 + (shade / 0.2) ** 2 + tint / 0.06**2) ** 2
            change = rest if takes_colour else shade[..., None]
            total = _smooth(change * weight[..., None], spread).reshape(change.shape)
            light = light + total / (_smooth(weight, spread)[..., None] + 0.01)
        gain = np.exp(-light)
        unit = 255 / float(gain.max())  # the gain map is in bytes, which are far quicker than floats
        return cv2.multiply(view, cv2.resize(cv2.convertScaleAbs(gain, alpha=unit), size_of(view)), scale=1 / unit)


def _logs(view: Array) -> Array:
    return np.asarray(np.log(reduced(view, _HALVINGS).astype(np.float32) + 6))


def _smooth(cells: Array, spread: int) -> Array:
    box = (spread | 1, spread | 1)
    return cv2.blur(cv2.blur(cells, box), box)


def _commonest(ratios: Array) -> Array:
    """The densest colour ratio. Unlike the median, it is the board's even when tiles cover half of it."""
    sample = ratios[:: max(1, len(ratios) // 120) | 1]
    apart = sum(np.abs(channel[:, None] - channel) for channel in sample.T)
    return np.asarray(sample[np.exp(-apart / 0.2).sum(axis=1).argmax()])

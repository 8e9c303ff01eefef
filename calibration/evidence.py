"""Whether a square still shows the bare board. Light changes its colour, but only an object adds or hides edges."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.photos import Array, strongest
from calibration.view import SCALE, softened

_SIDE = SCALE + 8
_CORE, _MIDDLE, _WHOLE, _BORDERED = 0.38, 0.62, 0.94, 1.12  # boxes, as shares of a square
_NOISE = 2.5
_TELLING = 500  # the energy of lines that cannot be lost in noise
_TINTED, _EDGED, _LINED = 17.0, 0.45, 0.25


class Evidence(NamedTuple):
    """One entry for each square."""

    tinted: Array  # its middle has another colour
    marked: Array  # its middle has new edges
    fringed: Array  # there are new edges anywhere on it
    lined: Array  # the board's own lines and print show in it and round it
    unlined: Array  # they should show, and do not


class BareBoard:
    def __init__(self, view: Array) -> None:
        self.soft = softened(view)
        nearby = cv2.dilate(_edge_strength(self.soft), np.ones((5, 5), np.uint8))
        self._allowed = cv2.convertScaleAbs(nearby, alpha=1.3, beta=_NOISE)
        self.lines = lines_of(self.soft)

    def weigh(self, soft: Array, centres: Array, free: Array) -> Evidence:
        """The evidence at each centre of a softened view, from the pixels where `free` is 1."""
        corners = np.rint(centres - (_SIDE - 1) / 2).astype(int)
        (left, top), (right, bottom) = corners.min(axis=0), corners.max(axis=0) + _SIDE
        if (right - left) * (bottom - top) > 2 * len(corners) * _SIDE**2 + 20_000:  # a few squares, far apart
            parts = [self.weigh(soft, half, free) for half in np.array_split(centres, 2)]
            return Evidence(*map(np.concatenate, zip(*parts, strict=True)))
        area = slice(top, bottom), slice(left, right)
        seen, usable, (x, y) = soft[area], free[area], (corners - (left, top)).T

        def totals(values: Array, *shares: float) -> list[Array]:
            """For each square, the sums over boxes that span these shares of it."""
            sums = cv2.integral(values)
            insets = [round((_SIDE - share * SCALE) / 2) for share in shares]
            boxes = [(x + inset, y + inset, x + _SIDE - inset, y + _SIDE - inset) for inset in insets]
            return [sums[y1, x1] - sums[y0, x1] - sums[y1, x0] + sums[y0, x0] for x0, y0, x1, y1 in boxes]

        shares = _CORE, _MIDDLE, _WHOLE
        core, middle, whole = (
            n + 0.15 * (it * SCALE) ** 2 for n, it in zip(totals(usable, *shares), shares, strict=True)
        )
        (tint,) = totals(strongest(cv2.absdiff(seen, self.soft[area])) * usable, _CORE)
        marks, fringe = totals(cv2.subtract(_edge_strength(seen), self._allowed[area]) * usable, _MIDDLE, _WHOLE)
        lines = self.lines[area] * usable
        (expected,), (shown,) = totals(lines * lines, _BORDERED), totals(lines * lines_of(seen), _BORDERED)
        return Evidence(
            tinted=tint > _TINTED * core,
            marked=marks > _EDGED * middle,
            fringed=fringe > _EDGED / 2 * whole,
            lined=(expected > _TELLING) & (shown > _LINED * expected),
            unlined=(expected > _TELLING) & (shown <= _LINED * expected),
        )


def lines_of(soft: Array) -> Array:
    """Fine detail in grey, with its sign."""
    grey = cv2.cvtColor(soft, cv2.COLOR_BGR2GRAY)
    return cv2.subtract(grey, cv2.blur(grey, (5, 5)), dtype=cv2.CV_32F)


def _edge_strength(soft: Array) -> Array:
    return strongest(cv2.absdiff(soft, cv2.blur(soft, (5, 5))))

"""Whether a square still shows the bare board. Light changes its colour, but only an object adds or hides edges."""

from typing import NamedTuple

import cv2
import numpy as np

from calibration.photos import Array, strongest
from calibration.view import SCALE, softened

_SIDE = SCALE + 8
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


def _box(share: float) -> Array:
    inside = np.abs(np.arange(_SIDE) - (_SIDE - 1) / 2) < share * SCALE / 2
    return np.outer(inside, inside).astype(np.float32).ravel()


_CORE, _MIDDLE, _WHOLE, _BORDERED = map(_box, (0.4, 0.62, 0.94, 1.12))


class BareBoard:
    def __init__(self, view: Array) -> None:
        self.soft = softened(view)
        nearby = cv2.dilate(_edge_strength(self.soft), np.ones((5, 5), np.uint8))
        self._allowed = cv2.convertScaleAbs(nearby, alpha=1.3, beta=_NOISE)
        self.lines = lines_of(self.soft)

    def weigh(self, soft: Array, centres: Array, free: Array) -> Evidence:
        """The evidence at each centre of a softened view, from the pixels where `free` is 1."""
        corners = np.rint(centres - (_SIDE - 1) / 2).astype(int).tolist()
        areas = [(slice(y, y + _SIDE), slice(x, x + _SIDE)) for x, y in corners]

        def stack(picture: Array) -> Array:
            return np.concatenate([picture[area] for area in areas])

        seen, usable = stack(soft), stack(free)
        lines, pixels = stack(self.lines) * usable, usable.reshape(len(centres), -1).astype(np.float32)
        extra, tint = (
            (values * usable).reshape(pixels.shape).astype(np.float32)
            for values in (
                cv2.subtract(_edge_strength(seen), stack(self._allowed)),
                strongest(cv2.absdiff(seen, stack(self.soft))),
            )
        )

        def mean(values: Array, box: Array) -> Array:
            return np.asarray(values @ box / (pixels @ box + 0.15 * box.sum()))

        expected, shown = ((lines * it).reshape(pixels.shape) @ _BORDERED for it in (lines, lines_of(seen)))
        shown /= expected + 1
        return Evidence(
            tinted=mean(tint, _CORE) > _TINTED,
            marked=mean(extra, _MIDDLE) > _EDGED,
            fringed=mean(extra, _WHOLE) > _EDGED / 2,
            lined=(expected > _TELLING) & (shown > _LINED),
            unlined=(expected > _TELLING) & (shown <= _LINED),
        )


def lines_of(soft: Array) -> Array:
    """Fine detail in grey, with its sign."""
    grey = cv2.cvtColor(soft, cv2.COLOR_BGR2GRAY)
    return cv2.subtract(grey, cv2.blur(grey, (5, 5)), dtype=cv2.CV_32F)


def _edge_strength(soft: Array) -> Array:
    return strongest(cv2.absdiff(soft, cv2.blur(soft, (5, 5))))
